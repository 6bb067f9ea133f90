// What elementwise layers compute, and which built-in activation a formula is.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/layer.hpp>
#include <typenet/io/network/normal_form.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct KnownActivation {
  std::string_view name;
  std::string_view formula;  // a and b are its parameters
  std::string_view onnx{};   // the operation that does the same, if there is one in opset 17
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

/// A way to write a known activation whose normal form is not that of its definition.
struct Spelling {
  std::string_view name;
  std::string_view formula;
  bool (*holds_for)(double a) = [](double /*a*/) { return true; };
};

inline constexpr auto other_spellings = std::to_array<Spelling>({
    {"LeakyReLU", "max(x, 0) + a * min(x, 0)"},
    {"LeakyReLU", "max(x, 0) - a * max(-x, 0)"},
    {"LeakyReLU", "max(x, a * x)", [](double a) { return 0 < a && a < 1; }},
    {"ELU", "max(x, 0) + min(a * expm1(x), 0)", [](double a) { return a > 0; }},
    {"ELU", "max(x, 0) + a * expm1(min(x, 0))"},
    {"ELU", "where(x > 0, x, a * expm1(min(x, 0)))"},
    {"ELU", "where(x > 0, x, a * where(x < 0, expm1(x), x))"},
    // Keras masks the two halves of its ELU. This is the one spelling that is not exact: at plus
    // infinity it multiplies infinity by 0, where ELU gives infinity.
    {"ELU", "(x > 0) * where(x < 0, expm1(x), x) + ((x > 0) == 0) * a * where(x < 0, expm1(x), x)"},
    {"GELU", "x * (0.5 + 0.5 * erf(x * 0.7071067811865476))"},
    {"GELUTanh", "0.5 * x * (1 + tanh(0.7978845608028654 * x * (1 + 0.044715 * x * x)))"},
    {"GELUTanh", "0.5 * x * (1 + tanh(0.7978845608028654 * x + 0.035677408136300125 * x * x * x))"},
    {"GELUTanh", "0.5 * x * (1 + tanh(x * (0.7978845608028654 + 0.035677408136300125 * x * x)))"},
});

/// The definition of an activation, built-in or not. None for any other layer.
inline std::optional<Formula> formula_of(const Layer& layer) {
  std::vector<Formula> variables(1);
  if (layer.name == "Activation") return parse_formula(layer.arguments.at(0), variables);
  const auto* known = find_row(known_activations, &KnownActivation::name, layer.name);
  if (known == nullptr) return std::nullopt;
  for (std::size_t i = 0; i < known->parameters; ++i)
    variables.push_back(constant(layer.number(i, known->defaults.at(i))));
  return parse_formula(known->formula, variables);
}

/// Every way to choose `count` parameters, which is 0, 1 or 2, from these numbers. In a pair the
/// smaller comes first, as `Clamp`'s bounds do.
inline std::vector<Numbers> parameter_lists(const std::set<double>& numbers, std::size_t count) {
  if (count == 0) return {Numbers{}};
  std::vector<Numbers> lists;
  for (const double a : numbers) {
    if (count == 1) lists.push_back({a});
    for (auto b = numbers.upper_bound(a); count == 2 && b != numbers.end(); ++b)
      lists.push_back({a, *b});
  }
  return lists;
}

/// The built-in activation that `formula` spells, if there is one. Its parameters are sought among
/// the formula's own constants.
inline std::optional<Layer> name_activation(const Formula& formula) {
  constexpr std::size_t longest_spelling = 48;
  constexpr std::size_t most_constants = 6;
  if (formula.size() > longest_spelling) return std::nullopt;
  std::set<double> constants{1};  // a factor of 1 need not be written
  collect_constants(formula, constants);
  const Term given = normal_form(formula);
  if (constants.size() > most_constants || given.name == "x") return std::nullopt;

  const auto attempt = [&](const Spelling& spelling) -> std::optional<Layer> {
    const auto* known = find_row(known_activations, &KnownActivation::name, spelling.name);
    for (const Numbers& parameters : parameter_lists(constants, known->parameters)) {
      if (!parameters.empty() && !spelling.holds_for(parameters[0])) continue;
      std::vector<Formula> variables(1);
      for (const double value : parameters) variables.push_back(constant(value));
      if (!equivalent(given, normal_form(parse_formula(spelling.formula, variables)))) continue;
      Layer layer{std::string{spelling.name}};
      for (const double value : parameters) layer.arguments.push_back(spell_number(value));
      layer.formula = formula;
      return layer;
    }
    return std::nullopt;
  };
  for (const KnownActivation& known : known_activations) {
    if (auto layer = attempt({known.name, known.formula})) return layer;
  }
  for (const Spelling& spelling : other_spellings) {
    if (auto layer = attempt(spelling)) return layer;
  }
  return std::nullopt;
}

/// Which formula stands for an activation when layers are compared. `as_spelled` uses the formula
/// as it was written. `by_name` uses the built-in activation's definition if the formula is a known
/// spelling of one: max(x, 0.1 * x) becomes where(x < 0, 0.1 * x, x), which is `LeakyReLU`.
enum class Reading { as_spelled, by_name };

inline std::optional<Formula> apply_layers(std::span<const Layer> layers, Formula x,
                                           Reading reading);

/// The formula of one layer, if the layer applies the same function to each value separately.
inline std::optional<Formula> elementwise_formula(const Layer& layer, Reading reading) {
  const bool gated = layer.name == "Gated";
  if (!gated && layer.name != "Residual") {
    auto formula = layer.formula ? layer.formula : formula_of(layer);
    const auto named =
        formula && reading == Reading::by_name ? name_activation(*formula) : std::nullopt;
    return named ? formula_of(*named) : formula;
  }
  const auto first = apply_layers(layer.branches.at(0), {}, reading);
  const auto second = gated ? apply_layers(layer.branches.at(1), {}, reading) : Formula{};
  if (!first || !second) return std::nullopt;
  return parse_formula(gated ? "x * a" : "x + a", std::array{*first, *second});
}

/// The formula of `layers` applied to `x`. None if one is not elementwise, or if it grows too
/// large.
inline std::optional<Formula> apply_layers(std::span<const Layer> layers, Formula x,
                                           Reading reading) {
  constexpr std::size_t largest = 2048;
  for (const Layer& layer : layers) {
    const auto formula = elementwise_formula(layer, reading);
    if (!formula || formula->size() + formula->uses_of_input() * x.size() > largest)
      return std::nullopt;
    x = substitute(*formula, x);
  }
  return x;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
