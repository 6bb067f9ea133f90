// Appends elementwise operations to a list of layers, merging them into the last layer if possible.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/activation.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// The operation "x op values", where `op` is one of + - * / and `values` is a constant.
struct Scaling {
  char op;
  Array values;
  bool is_vector = false;  ///< Whether the file has a value for each feature.
  bool is_layer = false;   ///< Whether `save_onnx` wrote it for a scaling layer.
};

/// Stores the values in the last layer if that lacks the tensor which they would be: an Add after a
/// `Linear` without a bias becomes its bias. Otherwise appends a new scaling layer.
inline void place_scaling(Layers& layers, Scaling scaling) {
  Layer none;
  Layer& last = layers.empty() ? none : layers.back();
  Array& values = scaling.values;
  const char op = scaling.op;
  const auto lacks = [&](std::string_view name, std::string_view tensor) {
    return last.name == name && !last.tensors.contains(tensor);
  };
  const auto start = [&](const char* name) -> Tensors& {
    Layer& layer = layers.emplace_back(Layer{name, {std::to_string(values.shape[0])}});
    layer.formula = Formula{};
    return layer.tensors;
  };
  const auto has_reciprocal = [](double value) {
    return std::abs(value) > 0x1p-126 && std::abs(value) < 0x1p126;  // as a normal float
  };
  const bool completes_product = op == '*' && !scaling.is_layer;

  if (op == '-') {
    start("Standardize")["mean"] = values;
  } else if (op == '/') {
    (lacks("Standardize", "std") ? last.tensors : start("Standardize"))["std"] = values;
  } else if (op == '+' && scaling.is_vector &&
             (lacks("Linear", "bias") || lacks("LayerNorm", "bias"))) {
    std::erase(last.arguments, "NoBias");
    last.tensors["bias"] = values;
  } else if (op == '+') {
    (lacks("Rescale", "shift") ? last.tensors : start("Rescale"))["shift"] = values;
  } else if (completes_product && scaling.is_vector &&
             (last.name == "LayerNorm" || last.name == "RMSNorm") && last.tensors.empty()) {
    last.tensors["weight"] = values;
  } else if (completes_product && lacks("Standardize", "std") &&
             std::ranges::all_of(values.values, has_reciprocal)) {
    for (double& value : values.values) value = 1 / value;
    last.tensors["std"] = values;
  } else {
    start("Rescale")["scale"] = values;
  }
}

/// Calls `place_scaling`. If the constant is the same for all features, it also records the
/// operation in the layer's formula, since the model's type may have it as part of an activation.
inline void append_scaling(Layers& layers, const Scaling& scaling) {
  place_scaling(layers, scaling);
  std::optional<Formula>& formula = layers.back().formula;
  const Array& values = scaling.values;
  if (!formula || scaling.is_layer || !is_uniform(values.values)) return formula.reset();
  formula = parse_formula(std::string{"x "} + scaling.op + " a",
                          std::array{*formula, written_constant(values.values, *values.element)});
}

/// Moves the factors of a product that differ by feature into `factors`.
inline void take_factors(Formula& formula, std::vector<Numbers>& factors) {
  if (formula.values.size() > 1) factors.push_back(std::exchange(formula.values, {1}));
  if (formula.primitive == nullptr || formula.primitive->name != "*") return;
  for (Formula& operand : formula.operands) take_factors(operand, factors);
}

/// Appends the formula as an activation. A factor that differs by feature becomes a scaling layer
/// after it, since TensorFlow moves a BatchNorm's factor into the activation before it. Returns
/// false if the formula does not use x, or has any other constant that differs by feature.
inline bool append_activation(Formula formula, std::int64_t width, Layers& layers) {
  std::vector<Numbers> factors;
  take_factors(formula, factors);
  if (has_vectors(formula) || formula.uses_of_input() == 0) return false;
  Layer spelled{"Activation", {activation_argument(spell(formula))}};
  spelled.formula = formula;
  layers.push_back(name_activation(formula).value_or(std::move(spelled)));
  for (Numbers& factor : factors) append_scaling(layers, {'*', {{width}, std::move(factor)}, true});
  return true;
}

/// Replaces the last two layers with a built-in activation if together they spell one, and at least
/// one of them is an unnamed `Activation`.
inline void join_activations(Layers& layers) {
  if (layers.size() < 2) return;
  const auto pair = std::span{layers}.last(2);
  if (pair[0].name != "Activation" && (pair[1].name != "Activation" || pair[0].is_scaling()))
    return;
  if (!pair[0].formula || !pair[1].formula) return;
  const auto formula = apply_layers(pair, {}, Reading::as_spelled);
  if (auto both = formula ? name_activation(*formula) : std::nullopt) {
    layers.pop_back();
    layers.back() = std::move(*both);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
