// The learning rules of threshold neurons. They stand where a loss would, but are not gradients.
#pragma once

#include <typenet/train/loss.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace dsl::losses {

inline constexpr auto fired = where(y >= 0, 1, 0);

/// Each weight moves by lr * `Change` * x, averaged over rows. Reports the share of wrong outputs.
template <auto Change>
struct Rule {
  static constexpr bool is_rule = true;

  template <class G>
  static consteval bool absorbs() {
    return true;
  }

  template <detail::kernel::View Y>
  TYPENET_INLINE static double measure(Y sums, auto targets, auto weights, double scale) {
    return detail::measure_each<(fired != (0 < t)), -Change>(sums, targets, weights,
                                                             scale * Y::features);
  }
};

struct PerceptronRule : Rule<t - fired> {
  static constexpr bool takes_probabilities = true;
};
/// Its targets may also be -1 and 1.
struct HebbRule : Rule<t> {};

}  // namespace dsl::losses

using dsl::losses::PerceptronRule, dsl::losses::HebbRule;

}  // namespace typenet::inline TYPENET_TARGET
