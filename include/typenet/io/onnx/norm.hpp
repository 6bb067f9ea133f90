// Recognising LayerNorm and RMSNorm where an exporter has spelled them out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <typenet/io/network/formula.hpp>
#include <typenet/io/onnx/dense.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Rows in which no feature is near the mean or zero. They differ with `seed`.
inline Numbers probe_row(std::size_t width, double size, double seed) {
  Numbers row(width);
  for (std::size_t i = 0; i < width; ++i) {
    row[i] =
        size * (i % 2 == 0 ? 1 : -1) * (1.5 + 0.4 * std::sin(seed * static_cast<double>(i + 1)));
  }
  return row;
}

/// Finds the weight and bias that `formula` would have as this norm, and checks that it then agrees
/// on rows of very different sizes. `probed` is the width of its constants, or any that is small.
inline std::optional<Layer> fit_norm(const Formula& formula, std::size_t probed, Layer norm,
                                     double eps) {
  const Formula centred =
      parse_formula(norm.name == "LayerNorm" ? "x - mean(x)" : "x", std::array{Formula{}});
  const Formula plain =
      parse_formula("x / sqrt(mean(square(x)) + a)", std::array{centred, constant(eps)});
  const Numbers up = evaluate(formula, probe_row(probed, 1, 1));
  const Numbers down = evaluate(formula, probe_row(probed, -1, 1));
  Numbers weight = evaluate(plain, probe_row(probed, 1, 1));
  Numbers bias(probed);
  if (up.size() != probed) return std::nullopt;
  for (std::size_t i = 0; i < probed; ++i) {
    weight[i] = (up[i] - down[i]) / 2 / weight[i];
    bias[i] = norm.name == "LayerNorm" ? (up[i] + down[i]) / 2 : 0;
  }
  if (!all_finite(weight) || !all_finite(bias)) return std::nullopt;
  if (eps == 0 && close(weight, {0})) return std::nullopt;  // a constant, where a norm may be 0 / 0

  const Formula fitted = parse_formula(
      "x * a + b",
      std::array{plain, Formula{Formula::constant, weight}, Formula{Formula::constant, bias}});
  for (int power = -24; power <= 24; power += 3) {
    Numbers row = probe_row(probed, std::ldexp(1, power), power + 0.5);
    for (double& value : row) value += std::ldexp(power % 2 == 0 ? 0.3 : -3, power);
    if (!close(evaluate(formula, row), evaluate(fitted, row), 1e-6)) return std::nullopt;
  }
  for (auto [name, values, neutral] :
       {std::tuple{"weight", weight, 1.0}, std::tuple{"bias", bias, 0.0}}) {
    if (close(values, {neutral}, 1e-6)) continue;  // left for a later Mul or Add to give
    if (close(values, {values[0]}, 1e-6) && std::cmp_not_equal(probed, norm.size()))
      values.resize(1);
    norm.tensors[name] = {{norm.size()}, values};
  }
  return norm;
}

/// The norm that `formula` computes on rows of this width, if it is one. Its eps is one of the
/// constants.
inline std::optional<Layer> name_norm(const Formula& formula, std::int64_t width, OnnxFile& file) {
  const auto probed =
      static_cast<std::size_t>(has_vectors(formula) ? width : std::min<std::int64_t>(width, 16));
  Numbers constants{0};
  collect_constants(formula, constants);
  const std::set<double> candidates{constants.begin(), constants.end()};
  file.spend(formula.size() * probed * candidates.size());
  for (const char* name : {"RMSNorm", "LayerNorm"}) {
    for (const double eps : candidates) {
      if (eps < 0) continue;
      if (auto norm = fit_norm(formula, probed, norm_layer(name, width, eps), eps)) return norm;
    }
  }
  return std::nullopt;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
