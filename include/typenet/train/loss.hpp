// The losses that compare each output with its target.
//
// A loss has `measure(y, t, w, scale)`, for a block of outputs `y`, their targets `t` and weights
// `w`. It returns the weighted sum of the losses, and overwrites `y` with the gradient of that sum
// times `scale`. A loss may have an `expression` instead, from which the library derives both.
//
// Two more members are optional. If `absorbs<Graph>()` returns true, the last layer is skipped and
// `y` is its input. If `takes_probabilities` is true, targets outside 0 to 1 are refused.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <typenet/core/error.hpp>
#include <typenet/layer/activation.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The mean of an expression in `dsl::y` and `dsl::t`.
template <auto Expression>
struct Loss {
  static constexpr auto expression = Expression;
};

namespace dsl::losses {

inline constexpr tree::Variable<tree::Symbol::setting, 2> threshold{};

struct MSE : Loss<square(y - t)> {};
struct HalfMSE : Loss<0.5 * square(y - t)> {};
struct MAE : Loss<abs(y - t)> {};

struct Huber {
  double delta = 1;

  static constexpr auto expression =
      where(abs(y - t) < threshold, 0.5 * square(y - t), threshold*(abs(y - t) - 0.5 * threshold));

  [[nodiscard]] double setting() const {
    if (!detail::simd::is_finite(delta) || delta <= 0) {
      detail::fail("Huber's delta must be positive and finite, not %g", delta);
    }
    return delta;
  }
};

/// Takes the network's outputs as logits; if the network ends in `Sigmoid`, it takes that layer's
/// inputs instead. The expression is softplus(y) - t * y, rearranged to avoid cancellation.
struct BinaryCrossEntropy : Loss<where(0 < y, 1 - t, -t) * y + softplus(where(0 < y, -y, y))> {
  static constexpr bool takes_probabilities = true;

  template <class G>
  static consteval bool absorbs() {
    return detail::Computes<typename G::Last, Sigmoid>;
  }
};

}  // namespace dsl::losses

using dsl::losses::BinaryCrossEntropy;
using dsl::losses::MSE, dsl::losses::HalfMSE, dsl::losses::MAE, dsl::losses::Huber;

/// For a network that ends in `Rescale`. The loss compares that layer's inputs with targets that
/// are scaled back to match, so that outputs in different units count equally.
template <class L>
struct Scaled {
  L loss;

  template <class G>
  static consteval bool absorbs() {
    return true;
  }
};

template <class L>
Scaled(L) -> Scaled<L>;

namespace detail {

template <class L>
concept IsScaled = std::same_as<L, Scaled<decltype(L::loss)>>;

/// In the derivative of a loss, this variable stands for the loss itself.
inline constexpr auto loss_result = dsl::in<3>;

/// Implements `measure` for a loss `Value` whose derivative is `Slope`. An output whose weight is 0
/// adds nothing to the loss or the gradient, even if it or its target is not finite.
template <auto Value, auto Slope, kernel::View Y, class Weights>
TYPENET_INLINE double measure_each(Y y, auto t, Weights w, double scale, double setting = 0) {
  using P = typename Y::Pack;
  P total = 0;
  map(
      y,
      [&](P output, P target, P weight, auto valid) {
        if constexpr (kernel::View<Weights>) {
          valid = valid && weight != 0;
        }
        std::array<P, 4> values{output, target, setting, 0};
        const P result = values[loss_result.number] = dsl::tree::evaluate<Value>(values);
        total = total + select(valid, weight * result, 0);
        return select(valid, weight * scale * dsl::tree::evaluate<Slope>(values), 0);
      },
      y, t, w, kernel::Valid{y.count});
  return static_cast<double>(fold_lanes(total, kernel::sum));
}

/// Throws if the loss has an invalid setting, such as a negative `delta` in `Huber`.
template <class L>
TYPENET_INLINE void check_setting(const L& loss) {
  if constexpr (IsScaled<L>) {
    check_setting(loss.loss);
  } else if constexpr (requires { loss.setting(); }) {
    static_cast<void>(loss.setting());
  }
}

template <class L>
TYPENET_INLINE double measure_loss(const L& loss, auto y, auto t, auto w, double scale) {
  if constexpr (IsScaled<L>) {
    return measure_loss(loss.loss, y, t, w, scale);
  } else if constexpr (requires { L::expression; }) {
    constexpr auto slope = dsl::tree::derivative<L::expression, dsl::y, loss_result>;
    if constexpr (requires { loss.setting(); }) {
      return measure_each<L::expression, slope>(y, t, w, scale, loss.setting());
    } else {
      return measure_each<L::expression, slope>(y, t, w, scale);
    }
  } else {
    return L::measure(y, t, w, scale);
  }
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
