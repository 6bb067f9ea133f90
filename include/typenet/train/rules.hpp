// The learning rules of threshold neurons. A trainer takes a rule in place of a loss, but the rule
// gives the change of the weights directly, and is not the gradient of anything.
#pragma once

#include <typenet/train/loss.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace dsl::losses {

inline constexpr auto fired = where(y >= 0, 1, 0);

/// With `SGD`, each weight moves by lr * `Change` * its input, averaged over rows. The number
/// reported as the loss is the fraction of outputs that are wrong.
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
/// Hebb's rule accepts targets of -1 and 1, as well as 0 and 1.
struct HebbRule : Rule<t> {};

}  // namespace dsl::losses

using dsl::losses::PerceptronRule, dsl::losses::HebbRule;

}  // namespace typenet::inline TYPENET_TARGET
