#pragma once

#include <typenet/layer/softmax.hpp>

namespace typenet::inline TYPENET_TARGET {

/// For one class of many. Takes logits: the outputs, or the inputs of a last softmax. Its targets
/// are labels or rows of probabilities, and its mean is over rows.
struct CrossEntropy {
  template <class G>
  static consteval bool absorbs() {
    return detail::AnySoftmax<typename G::Last> && G::last_takes_one_row;
  }

  /// It multiplies the targets by their weights, in place.
  template <detail::kernel::View Y, class Weights>
  TYPENET_INLINE static double measure(Y y, Y t, Weights w, double scale) {
    using P = typename Y::Pack;
    if constexpr (detail::kernel::View<Weights>) {
      map(t, [](P target, P weight) { return weight * select(weight == 0, 0, target); }, t, w);
    }
    P total = 0;
    for (const auto strip : strips(y)) {
      const P peak = strip.max(y);
      const P mass = strip.sum(detail::kernel::same, t);
      // A class that is not a target costs nothing, even if its logit is minus infinity.
      const P shortfall = strip.sum(
          [=](P logit, P target) { return select(target == 0, 0, target * (peak - logit)); }, y, t);
      const P powers = detail::exponentiate(strip, y, y, peak);
      const P share = mass / powers;
      total = total + strip.once_each(fma(mass, log(powers), shortfall));
      strip.map(
          y, [=](P power, P target) { return (opaque(power * share) - target) * scale; }, y, t);
    }
    return static_cast<double>(fold_lanes(total, detail::kernel::sum));
  }
};

}  // namespace typenet::inline TYPENET_TARGET
