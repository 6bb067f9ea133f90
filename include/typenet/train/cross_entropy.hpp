#pragma once

#include <typenet/layer/softmax.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The loss for choosing one class out of many. It takes the network's outputs as logits; if the
/// network ends in a softmax, it takes that layer's inputs instead. The targets are class labels or
/// rows of probabilities. The loss is averaged over rows.
struct CrossEntropy {
  template <class G>
  static consteval bool absorbs() {
    return detail::AnySoftmax<typename G::Last> && G::last_takes_one_row;
  }

  /// See loss.hpp for the contract. This also overwrites `t` with the targets times their weights.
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
