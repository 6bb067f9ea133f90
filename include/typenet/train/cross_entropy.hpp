#pragma once

#include <typenet/layer/softmax.hpp>

namespace typenet::inline TYPENET_TARGET {

/// For one class of many. Takes logits: the outputs, or the inputs of a last softmax. Its targets
/// are labels or rows of probabilities, and its mean is over rows.
struct CrossEntropy {
  template <class G>
  static consteval bool absorbs() {
    return detail::AnySoftmax<typename G::Last>;
  }

  template <kernel::View Y>
  TYPENET_INLINE static double measure(Y y, auto t, auto w, double scale) {
    using P = typename Y::Pack;
    P total = 0;
    for (const auto strip : strips(y)) {
      const P peak = strip.max(y);
      const P mass = strip.sum(kernel::product, t, w);
      // A class that is not a target costs nothing, even if its logit is minus infinity.
      const P shortfall = strip.sum(
          [=](P logit, P target, P weight) {
            return select(target == 0, 0, weight * target * (peak - logit));
          },
          y, t, w);
      const P powers = detail::exponentiate(strip, y, y, peak);
      const P share = mass / powers;
      total = total + strip.once_each(fma(mass, log(powers), shortfall));
      strip.map(
          y,
          [=](P power, P target, P weight) {
            return (opaque(power * share) - weight * target) * scale;
          },
          y, t, w);
    }
    return static_cast<double>(fold_lanes(total, kernel::sum));
  }
};

}  // namespace typenet::inline TYPENET_TARGET
