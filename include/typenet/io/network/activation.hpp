// Recognising an elementwise function by its values. Exporters spell GELU alone in half a dozen
// ways; comparing values covers them all, and checks every constant in them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/network/formula.hpp>
#include <typenet/io/network/layer.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct KnownActivation {
  std::string_view name;
  std::string_view formula;
  std::string_view onnx{};  // the operation that does the same, if there is one in opset 17
  std::size_t parameters = 0;
  std::array<double, 2> defaults{};
};

inline constexpr auto known_activations = std::to_array<KnownActivation>({
    {"ReLU", "max(x, 0)", "Relu"},
    {"Tanh", "tanh(x)", "Tanh"},
    {"Sigmoid", "sigmoid(x)", "Sigmoid"},
    {"Softplus", "softplus(x)", "Softplus"},
    {"LeakyReLU", "where(x < 0, a * x, x)", "LeakyRelu", 1, {0.01}},
    {"ELU", "where(x < 0, a * expm1(x), x)", "Elu", 1, {1}},
    {"Clamp", "min(max(x, a), b)", "", 2},
    {"Step", "where(x >= 0, 1, 0)"},
    {"SiLU", "x * sigmoid(x)"},
    {"GELU", "0.5 * x * (1 + erf(x * 0.7071067811865476))"},
    {"GELUTanh", "0.5 * x * (1 + tanh(0.7978845608028654 * (x + 0.044715 * x * x * x)))"},
});

/// The one value that a tensor from a file holds throughout, if that is so.
inline std::optional<double> uniform(const Layer& layer, std::string_view tensor, double absent) {
  const auto found = layer.tensors.find(tensor);
  if (found == layer.tensors.end()) return absent;
  const Numbers& values = found->second.values;
  return is_uniform(values) ? std::optional{values[0]} : std::nullopt;
}

/// What a layer without branches computes, if it treats every feature alike and alone.
inline std::optional<Formula> formula_of(const Layer& layer) {
  std::vector<Formula> variables(1);
  if (layer.name == "Activation") return parse_formula(layer.arguments.at(0), variables);
  if (const auto* known = find_row(known_activations, &KnownActivation::name, layer.name)) {
    for (std::size_t i = 0; i < known->parameters; ++i) {
      variables.push_back(constant(layer.number(i, known->defaults.at(i))));
    }
    return parse_formula(known->formula, variables);
  }
  if (!layer.is_scaling() || layer.tensors.empty()) return std::nullopt;
  const bool rescale = layer.name == "Rescale";
  const auto a = uniform(layer, rescale ? "shift" : "mean", 0);
  const auto b = uniform(layer, rescale ? "scale" : "std", 1);
  if (!a || !b) return std::nullopt;
  return parse_formula(rescale ? "x * b + a" : "(x - a) / b",
                       std::array{Formula{}, constant(*a), constant(*b)});
}

inline bool is_elementwise(const Layer& layer) {
  if (layer.branches.empty()) return formula_of(layer).has_value();
  return std::ranges::all_of(layer.branches, [](const Layers& branch) {
    return std::ranges::all_of(branch, is_elementwise);
  });
}

/// Passes `x` through elementwise layers, and adds the constants in them to `constants`.
inline Numbers evaluate(std::span<const Layer> layers, Numbers x, Numbers& constants) {
  for (const Layer& layer : layers) {
    if (const auto formula = formula_of(layer)) {
      collect_constants(*formula, constants);
      x = evaluate(*formula, x);
      continue;
    }
    const bool gated = layer.name == "Gated";
    const Formula first{Formula::constant, evaluate(layer.branches.at(0), x, constants)};
    if (gated) x = evaluate(layer.branches.at(1), x, constants);
    x = evaluate(parse_formula(gated ? "x * a" : "x + a", std::array{Formula{}, first}), x);
  }
  return x;
}

/// Compares elementwise layers at zero, densely up to 8, at each power of two from 1e-9 to 1e30,
/// and on both sides of every constant in them, where a kink or a jump may lie.
inline bool same_function(std::span<const Layer> f, std::span<const Layer> g) {
  Numbers points{-2.7, -0.3, 0.6, 1.9};
  Numbers constants;
  double floor = 0;  // rounding is measured against the function's usual size, up to 1
  for (const double value : evaluate(f, points, constants)) {
    if (is_finite(value)) floor = std::max(floor, std::min(std::abs(value), 1.0));
  }
  const auto agree = [&] {
    return close(evaluate(f, points, constants), evaluate(g, points, constants), floor);
  };
  if (!agree()) return false;

  points = {0};
  const auto probe = [&](double x) { points.insert(points.end(), {x, -x}); };
  for (int i = 1; i <= 64; ++i) probe(i * 0.12345);
  for (int power = -30; power <= 100; ++power) probe(std::ldexp(1.01, power));
  for (const double value : constants) {
    if (value == 0 || std::abs(value) > 1e37) continue;  // the largest float stands for no bound
    probe(value * 0.9999);
    probe(value * 1.0001);
  }
  return agree();
}

/// The built-in layer that computes the same as these elementwise ones, if there is one.
inline std::optional<Layer> name_activation(std::span<const Layer> layers) {
  constexpr double huge = 1e30;
  Numbers unused;
  const Numbers samples = evaluate(layers, {-1, -huge, huge}, unused);
  const double low = at(samples, 1);
  const double high = at(samples, 2);
  for (const KnownActivation& known : known_activations) {
    Numbers parameters;
    if (known.name == "LeakyReLU") parameters = {-at(samples, 0)};
    if (known.name == "ELU") parameters = {-low};
    if (known.name == "Clamp" && -huge < low && low < high && high < huge) parameters = {low, high};
    if (parameters.size() != known.parameters || !all_finite(parameters)) continue;
    Layer layer{std::string{known.name}};
    for (const double value : parameters) layer.arguments.push_back(spell_constant(value));
    if (same_function(layers, {&layer, 1})) return layer;
  }
  return std::nullopt;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
