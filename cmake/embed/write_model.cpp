// Loads a file into the network of type.inc, and writes the model as a header and a source file.
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <typenet/io/header.hpp>
#include <typenet/typenet.hpp>

#include "onnx.hpp"
#include "settings.hpp"

#ifdef TYPENET_READS_safetensors
#include <typenet/io/safetensors.hpp>
#endif

// The type is looked up as it will be in the header.
namespace typenet::embedded {
using EmbeddedNet =
#include "type.inc"
    ;
using EmbeddedWeight = TYPENET_WEIGHTS;
}  // namespace typenet::embedded

namespace typenet_embed {

using Stored = typenet::Model<typenet::embedded::EmbeddedNet, typenet::embedded::EmbeddedWeight>;
using Loaded = typenet::Model<Stored::Net, Stored::Scalar>;

// Smaller weights stay in the header, where constant expressions and the optimiser see them.
constexpr std::size_t most_bytes_in_header = std::size_t{64} * 1024;

/// Returns the further files that it read.
Files load(Loaded& model, const Settings& settings) {
#ifdef TYPENET_READS_safetensors
  typenet::SafetensorsOptions options{.prefix = settings["PREFIX"],
                                      .ignore = settings.list("IGNORE"),
                                      .transpose = settings.list("TRANSPOSE")};
  const std::vector<std::string> endings = settings.list("RENAME");
  if (endings.size() % 2 != 0) throw typenet::Error{"RENAME takes pairs of endings"};
  for (std::size_t i = 0; i < endings.size(); i += 2) {
    options.rename.push_back({endings[i], endings[i + 1]});
  }
  load_safetensors(model, settings["FILE"], options);
  return {};
#else
  Files read;
  model.rewrite([&](auto* packed) {
    read = load_onnx(settings, typenet::detail::description_of<Loaded::Net>(), Loaded::inputs,
                     Loaded::tensors, packed);
  });
  return read;
#endif
}

/// A path as a depfile has it.
std::string for_make(const std::string& path) {
  std::string text;
  for (const char letter : std::filesystem::path{path}.generic_string()) {
    if (letter == '\n') throw typenet::Error{"a path with a line break cannot be watched"};
    text += letter == '$' ? "$" : letter == ' ' || letter == '#' ? "\\" : "";
    text += letter;
  }
  return text;
}

void write_model(const Settings& settings) {
  Loaded loaded;
  const Files read = load(loaded, settings);
  const Stored model{loaded};

  const std::string name = settings["NAME"];
  const std::string stem = settings.folder + "/include/" + name;
  const bool apart = model.packed().size_bytes() > most_bytes_in_header;
  save_header(model, stem + ".hpp", name,
              {.type = settings["TYPE"],
               .include = settings["INCLUDE"],
               .source = apart ? name + ".cpp" : "",
               .dispatch = settings["DISPATCH"] == "TRUE"});
  if (!apart) typenet::detail::io::save_file(stem + ".cpp", "// The weights are in the header.\n");

  std::string rule = for_make(stem + ".hpp") + ": " + for_make(settings["FILE"]);
  for (const std::string& file : read) rule += " " + for_make(file);
  typenet::detail::io::save_file(settings.folder + "/model.d", rule + "\n");
}

}  // namespace typenet_embed

int main(int count, char** arguments) {
  return typenet_embed::run(count, arguments, typenet_embed::write_model);
}
