// A network as a list of layers at run time, made from a description and printed as one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/formula.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Layer;
using Layers = std::vector<Layer>;

/// A layer that computes something in inference. `Seq`, `Named` and `Frozen` are dissolved into
/// paths. `Identity`, `Dropout` and an `Input` of one axis are left out.
struct Layer {
  std::string name;
  std::vector<std::string> arguments{};
  std::vector<Layers> branches{};    // of a join; a Residual has only its body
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

/// Reads the text that `describe` gives, as a file has stored it. A user's layer stays one word.
inline Description parse_description(std::string_view text, int depth = 0) {
  if (depth > deepest_nesting)
    refuse({"the network is nested more than ", deepest_nesting, " deep"});
  const std::size_t open = text.find_first_of("<(\":");
  if (open == std::string_view::npos || text[open] != '<') return {std::string{text}};
  Description result{std::string{text.substr(0, open)}, true};
  int angles = 0;
  int parentheses = 0;  // inside these, < and > compare
  bool quoted = false;
  for (std::size_t i = open, begin = i + 1; i < text.size(); ++i) {
    const char letter = text[i];
    quoted = quoted != (letter == '"');
    if (!quoted) parentheses += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (quoted || parentheses > 0) continue;
    if (angles == 1 && (letter == ',' || letter == '>')) {
      begin = text.find_first_not_of(' ', begin);
      if (begin < i)
        result.arguments.push_back(parse_description(text.substr(begin, i - begin), depth + 1));
      begin = i + 1;
    }
    angles += letter == '<' ? 1 : letter == '>' ? -1 : 0;
  }
  return result;
}

inline bool has_label(const Description& layer) {
  return layer.name == "Named" ||
         (layer.name == "Frozen" && std::ranges::any_of(layer.arguments, has_label));
}

inline void append_layers(const Description& given, const std::string& path, Layers& layers) {
  constexpr std::size_t longest_path = 256;
  if (path.size() > longest_path)
    refuse({"the network has a name of more than ", longest_path, " letters"});
  const auto& [name, is_template, arguments] = given;
  const auto append_child = [&](std::size_t argument, std::size_t index, Layers& list) {
    const Description& child = given.arguments[argument];
    append_layers(child, has_label(child) ? path : join({path, index, "."}), list);
  };
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, given.name) > 0;
  };
  const std::size_t count = arguments.size();
  Layer layer{.name = name, .path = path};

  if (is_one_of({"Identity", "Dropout"}) || (name == "Input" && count == 1)) return;
  if (name == "Frozen" && count == 1) return append_layers(arguments[0], path, layers);
  if (name == "Named" && count == 2 && arguments[0].name.size() >= 2) {
    const std::string label = unescaped(arguments[0].name.substr(1, arguments[0].name.size() - 2));
    return append_layers(arguments[1], label.empty() ? path : join({path, label, "."}), layers);
  }
  if (name == "SwiGLU" && count >= 2) {
    const auto linear = [&](const char* label, std::size_t in, std::size_t out) {
      return Layer{"Linear",
                   {given.arguments[in].name, given.arguments[out % count].name, "NoBias"},
                   {},
                   path + label};
    };
    layers.push_back(
        {"Gated",
         {},
         {{linear("gate_proj.", 0, 1), {"SiLU", {}, {}, path + "1."}}, {linear("up_proj.", 0, 1)}},
         path});
    return layers.push_back(linear("down_proj.", 1, 2));
  }
  if (is_one_of({"Seq", "Residual"})) {
    Layers& body = name == "Seq" ? layers : layer.branches.emplace_back();
    for (std::size_t i = 0; i < count; ++i) append_child(i, i, body);
    if (name == "Seq") return;
  } else if (is_one_of({"Gated", "Sum", "Concat", "Combine", "ConcatAlong"}) && count > 0) {
    if (is_one_of({"Combine", "ConcatAlong"})) layer.arguments = {arguments[0].text()};
    for (std::size_t i = layer.arguments.size(); i < count; ++i) {
      append_child(i, i - layer.arguments.size(), layer.branches.emplace_back());
    }
  } else {
    layer.arguments = given.spelled_arguments();
  }
  // Version 0.1.0 left RMSNorm's eps out of a description when it was 1e-6.
  if (name == "RMSNorm" && count == 1) layer.arguments.emplace_back("1e-6");
  layers.push_back(std::move(layer));
}

/// A `Keep` that nothing reads is left out too.
inline Layers layers_of(const Description& network) {
  Layers layers;
  append_layers(network, "", layers);
  const std::string text = network.text();
  if (text.find("From<") == text.npos && text.find("Outputs<") == text.npos) {
    std::erase_if(layers, [](const Layer& layer) { return layer.name == "Keep"; });
  }
  // An input that is flattened at once is a flat row.
  const std::size_t stated = !layers.empty() && layers[0].name == "Input" ? 1 : 0;
  if (stated < layers.size() && layers[stated].name == "Flatten") {
    layers.erase(layers.begin(), layers.begin() + (stated == 0 ? 1 : 2));
  }
  return layers;
}

inline Layers parse_layers(std::string_view text) { return layers_of(parse_description(text)); }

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
