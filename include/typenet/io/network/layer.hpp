// A network as a list of layers at run time, read from a description and printed as one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/formula.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Layer;
using Layers = std::vector<Layer>;

/// A layer that computes something in inference. `Seq` and `Named` are dissolved into paths, and
/// `Input`, `Identity` and `Dropout` are left out.
struct Layer {
  std::string name;
  std::vector<std::string> arguments{};
  std::vector<Layers> branches{};    // one for Residual, two for Gated
  std::string path{};                // what its tensors' names begin with, such as "0.fc1."
  Tensors tensors{};                 // of a layer from an ONNX file; one value may stand for all
  std::optional<Formula> formula{};  // of an elementwise layer, just as an ONNX file spells it

  double number(std::size_t index, double otherwise = 0) const {
    if (index < arguments.size()) parse_number(arguments[index], otherwise);
    return otherwise;
  }

  std::int64_t size(std::size_t index = 0) const {
    return static_cast<std::int64_t>(number(index));
  }

  bool is_scaling() const { return name == "Standardize" || name == "MinMax" || name == "Rescale"; }
  bool is_affine() const { return is_scaling() || name == "BatchNorm"; }
  bool is_norm() const { return name == "BatchNorm" || name == "LayerNorm" || name == "RMSNorm"; }
  double default_eps() const { return is_norm() ? 1e-5 : 0; }
  double eps() const { return number(1, default_eps()); }
};

inline constexpr int deepest_nesting = 64;

/// Splits "Name<a, b<c, d>>" into its name and its two arguments.
inline Layer split_template(std::string_view text) {
  Layer layer{std::string{text.substr(0, text.find('<'))}};
  int angles = 0;
  int parentheses = 0;  // inside these, < and > compare
  bool quoted = false;
  for (std::size_t i = layer.name.size(), begin = i + 1; i < text.size(); ++i) {
    const char letter = text[i];
    quoted = quoted != (letter == '"');
    if (!quoted) parentheses += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (quoted || parentheses > 0) continue;
    if (angles == 1 && (letter == ',' || letter == '>')) {
      begin = text.find_first_not_of(' ', begin);
      if (begin < i) layer.arguments.emplace_back(text.substr(begin, i - begin));
      begin = i + 1;
    }
    angles += letter == '<' ? 1 : letter == '>' ? -1 : 0;
  }
  return layer;
}

inline std::string swiglu_parts(const Layer& block) {
  const auto linear = [&](const char* name, std::size_t in, std::size_t out) {
    return join({"Named<\"", name, "\", Linear<", block.arguments[in], ", ",
                 block.arguments[out % block.arguments.size()], ", NoBias>>"});
  };
  return join({"Seq<Named<\"\", Gated<Named<\"\", Seq<", linear("gate_proj", 0, 1), ", SiLU>>, ",
               linear("up_proj", 0, 1), ">>, ", linear("down_proj", 1, 2), ">"});
}

inline void append_layers(std::string_view text, const std::string& path, int depth,
                          Layers& layers) {
  constexpr std::size_t longest_path = 256;
  if (depth > deepest_nesting || path.size() > longest_path) {
    refuse({"the network is nested more than ", deepest_nesting,
            " deep, or has a name of more than ", longest_path, " letters"});
  }
  Layer layer = split_template(text);
  const std::vector<std::string>& arguments = layer.arguments;
  const auto append_child = [&](std::size_t index, Layers& list) {
    const bool named = arguments[index].starts_with("Named<");
    append_layers(arguments[index], named ? path : join({path, index, "."}), depth + 1, list);
  };

  if (layer.name == "Input" || layer.name == "Identity" || layer.name == "Dropout") return;
  if (layer.name == "Named" && arguments.size() == 2 && arguments[0].size() >= 2) {
    const std::string name = unescaped(arguments[0].substr(1, arguments[0].size() - 2));
    return append_layers(arguments[1], name.empty() ? path : join({path, name, "."}), depth + 1,
                         layers);
  }
  if (layer.name == "SwiGLU" && arguments.size() >= 2 && text.size() < 80)
    return append_layers(swiglu_parts(layer), path, depth + 1, layers);
  if (layer.name == "Seq") {
    for (std::size_t i = 0; i < arguments.size(); ++i) append_child(i, layers);
    return;
  }
  if (const bool gated = layer.name == "Gated"; gated || layer.name == "Residual") {
    layer.branches.resize(gated ? 2 : 1);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      append_child(i, layer.branches[gated && i > 0 ? 1 : 0]);
    layer.arguments.clear();
  }
  // Version 0.1.0 left RMSNorm's eps out of a description when it was 1e-6.
  if (layer.name == "RMSNorm" && arguments.size() == 1) layer.arguments.emplace_back("1e-6");
  layer.path = path;
  layers.push_back(std::move(layer));
}

/// The layers of a description such as `describe` gives.
inline Layers parse_layers(std::string_view description) {
  Layers layers;
  append_layers(description, "", 0, layers);
  return layers;
}

inline std::string spell(const Layer& layer);

inline std::vector<std::string> spell_each(const Layers& layers) {
  std::vector<std::string> texts;
  texts.reserve(layers.size());
  for (const Layer& layer : layers) texts.push_back(spell(layer));
  return texts;
}

inline std::string spell(const Layers& layers) { return spell_template("Seq", spell_each(layers)); }

inline std::string spell(const Layer& layer) {
  if (layer.name == "Residual") {
    const Layers& body = layer.branches[0];
    return body.empty() ? "Residual<Identity>" : spell_template(layer.name, spell_each(body));
  }
  std::vector<std::string> arguments = layer.arguments;
  for (const Layers& branch : layer.branches) {
    arguments.push_back(branch.empty()       ? "Identity"
                        : branch.size() == 1 ? spell(branch[0])
                                             : spell(branch));
  }
  return arguments.empty() ? layer.name : spell_template(layer.name, arguments);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
