// Recognising LayerNorm and RMSNorm where an exporter has spelled them out.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <typenet/io/network/normal_form.hpp>
#include <typenet/io/onnx/dense.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// One way to write a norm's variance, and one way to write its result.
struct NormSpelling {
  std::string_view name;
  std::string_view variance;  // x is the row, and a is the row less its mean
  std::string_view result;    // a is weight / sqrt(variance + eps), and b is the bias
};

inline constexpr std::string_view centred_result = "(x - mean(x)) * a + b";
inline constexpr std::string_view expanded_result = "x * a + (b - mean(x) * a)";

// The variances are equal because a centred row has a mean of 0, and no variance is below 0. One
// infinity or NaN in a row makes each of them NaN.
inline constexpr auto norm_spellings = std::to_array<NormSpelling>({
    {"RMSNorm", "mean(square(x))", "x * a"},
    {"LayerNorm", "mean(square(a))", centred_result},
    {"LayerNorm", "mean(square(a))", expanded_result},
    {"LayerNorm", "max(mean(square(a)) - square(mean(a)), 0)", centred_result},
    {"LayerNorm", "max(mean(square(x)) - square(mean(x)), 0)", centred_result},
    {"LayerNorm", "max(mean(square(x)) - square(mean(x)), 0)", expanded_result},
    {"LayerNorm", "mean(square(x)) - square(mean(x))", centred_result},
    {"LayerNorm", "mean(square(x)) - square(mean(x))", expanded_result},
});

/// Guesses a norm's eps, weight and bias from their places in a term. The term may not be a norm at
/// all: `name_norm` checks the guess by building a norm from it and comparing the two.
struct NormConstants {
  explicit NormConstants(const Term& term) {
    const Term* root = term.find([](const Term& node) { return node.name == "sqrt"; });
    if (root != nullptr && root->operands[0].ends_in_scalar("+"))
      eps = root->operands[0].operands[1].values[0];
    visit_outside_products(term);
  }

  double eps = 0;
  Numbers weight{1};
  Numbers bias{0};

 private:
  void visit_outside_products(const Term& term) {
    const auto is_mean = [](const Term& power) { return power.operands[0].name == "mean"; };
    if (term.is_constant()) bias = term.values;
    if (term.name == "*" && std::ranges::none_of(term.operands, is_mean)) weight = term.values;
    if (term.name != "+") return;
    for (const Term& operand : term.operands) visit_outside_products(operand);
  }
};

inline Formula norm_formula(const NormSpelling& spelling, const NormConstants& constants) {
  const Formula x;
  const Formula centred = parse_formula("x - mean(x)", std::array{x});
  const Formula factor = parse_formula(
      "b / sqrt(x + a)",
      std::array{parse_formula(spelling.variance, std::array{x, centred}), constant(constants.eps),
                 Formula{Formula::constant, constants.weight}});
  return parse_formula(spelling.result,
                       std::array{x, factor, Formula{Formula::constant, constants.bias}});
}

/// The norm that `formula` spells on rows of this width, if it is one.
inline std::optional<Layer> name_norm(const Formula& formula, std::int64_t width) {
  const Term given = normal_form(formula);
  const NormConstants constants{given};
  if (!is_finite(constants.eps) || constants.eps < 0) return std::nullopt;
  for (const NormSpelling& spelling : norm_spellings) {
    if (!equivalent(given, normal_form(norm_formula(spelling, constants)))) continue;
    // A weight of 1 or a bias of 0 is left out, so that a later Mul or Add can supply it.
    Layer norm = norm_layer(std::string{spelling.name}, width, constants.eps);
    if (constants.weight != Numbers{1}) norm.tensors["weight"] = {{width}, constants.weight};
    if (constants.bias != Numbers{0}) norm.tensors["bias"] = {{width}, constants.bias};
    return norm;
  }
  return std::nullopt;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
