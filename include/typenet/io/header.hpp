// Writing a model as C++ source. See docs/embedding.md.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <typenet/io/file/save.hpp>
#include <typenet/io/header/text.hpp>
#include <typenet/io/network/packed.hpp>
#include <typenet/model/arguments.hpp>
#include <typenet/model/constant.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET {

struct HeaderOptions {
  std::string type{};     ///< The network's type as C++ source. The default is from `describe`.
  std::string include{};  ///< A header that `type` needs.
  /// If given, the weights go into this source file, so that they are compiled only once. The path
  /// is relative to the header's folder.
  std::filesystem::path source{};
  /// Set by `typenet_embed`. The header then declares a function that picks the code for the
  /// processor at run time, and `typenet_embed` supplies its definition.
  bool dispatch = false;
};

namespace detail::io {

template <AnyLayer Net>
std::string type_source(const HeaderOptions& options) {
  if (!options.type.empty()) return options.type;
  if (!has_source<Net>()) {
    refuse(
        {"the network has a layer of your own: give its C++ type as .type, and the header that "
         "declares it as .include"});
  }
  return portable(describe<Net>());
}

/// Generates the header and source file of one model. The array of weights is outside the target's
/// inline namespace, so that the linker keeps one copy for all targets. The model is inside it,
/// because its type differs by target.
struct ModelSource {
  std::string_view name;
  std::string arguments;    // the network and the type of its weights
  std::string_view scalar;  // the type of the array's values
  std::size_t extent;
  std::uint64_t layout;
  std::string values;  // " = {...}"

  static constexpr std::string_view notice = "// Written by typenet::save_header. Do not edit.\n";

  /// The model's namespace. Its name includes a hash of the weights and the type; otherwise the
  /// linker would merge different models of the same name from two libraries.
  std::string scope() const {
    const std::hash<std::string> hash;
    return join({"typenet::embedded::v", hash(values) ^ hash(arguments), "_", name});
  }

  std::string array(std::string_view specifiers, std::string_view initializer = "") const {
    return join({"alignas(64) ", specifiers, " ", scalar, " ", name, "_weights[",
                 std::max<std::size_t>(extent, 1), "]", initializer, ";\n"});
  }

  std::string header(std::string_view weights, const HeaderOptions& options) const {
    const bool dispatch = options.dispatch;
    // clang-format off
    return join({
        notice,
        "#pragma once\n\n",
        "#include <typenet/typenet.hpp>\n",
        "#include <typenet/model/", dispatch ? "dispatch" : "constant", ".hpp>\n",
        options.include.empty() ? "" : include_line(options.include), "\n",
        dispatch ? join({"#define TYPENET_SCOPE_OF_", name, " ", scope(), "\n"}) : "",
        "namespace ", scope(), " {\n\n",
        weights,
        dispatch ? join({"const Routines<", scalar, ">& ", name, "_routines();\n"}) : "", "\n",
        "inline namespace TYPENET_TARGET {\n",
        "inline constexpr ConstantModel<", arguments, ",\n",
        "    ", dispatch ? join({"detail::Dispatched<", name, "_weights, ", name, "_routines>"})
                         : join({"detail::Embedded<", name, "_weights>"}), "> ", name, ";\n",
        "}\n\n",
        "static_assert(detail::fingerprint(", name, ".tensors) == ", layout, "U,\n",
        "              \"these weights are for another network, or another version of typenet\");\n\n",
        "}\n\n",
        "using ", scope(), "::", name, ";  // NOLINT\n"});
    // clang-format on
  }

  std::string source(std::string_view weights) const {
    return join({notice, "namespace ", scope(), " {\n", weights, "}\n"});
  }

  void save(const std::filesystem::path& path, const HeaderOptions& options) const {
    if (options.source.empty()) {
      return save_file(path, header(array("inline constexpr", values), options));
    }
    const std::filesystem::path beside = path.parent_path() / options.source;
    // Write the header to the disk first but commit it last, so that a failure to write either file
    // leaves both as they were.
    Replacement declarations{path};
    declarations.append<char>(header(array("extern const"), options));
    declarations.sync();
    concerning(beside.string(), [&] {
      if (same_destination(beside, path)) refuse({"the source file cannot be the header itself"});
      save_file(beside, source(array("extern const", values)));
    });
    declarations.commit();
  }
};

}  // namespace detail::io

/// Writes a header that defines a constant model called `name`, with these weights bit for bit.
template <AnyModel M>
void save_header(const M& model, const std::filesystem::path& path, std::string_view name,
                 const HeaderOptions& options = {}) {
  using namespace detail::io;
  using Scalar = typename M::Scalar;
  concerning(path.string(), [&] {
    expect_identifier(name);
    const std::span<const Scalar> packed = model.packed();
    // This call only checks that the weights are finite.
    read_out(places_of(model.tensors, packed.data()), [](const auto&...) {});
    const ModelSource source{name,
                             join({type_source<typename M::Net>(options), ", ",
                                   M::Graph::format.template name<Scalar>()}),
                             detail::NumberFormat{}.name<Scalar>(),
                             packed.size(),
                             detail::fingerprint(model.tensors),
                             " = " + braced_list(packed)};
    source.save(path, options);
  });
}

// For a wrong first argument: see `detail::WrongModel`.
void save_header(detail::WrongModel, const std::filesystem::path&, std::string_view,
                 const HeaderOptions& = {});

}  // namespace typenet::inline TYPENET_TARGET
