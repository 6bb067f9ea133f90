#pragma once

#include <array>
#include <cstddef>

#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// x where it is positive, and otherwise x times a trained slope. There is a slope for each index
/// of the first axis, or if N is 1, a single slope for all values.
template <std::size_t N = 1>
struct PReLU : protocol::Layer {
  static constexpr detail::Record<PReLU> record{"PReLU", {N}};
  static constexpr protocol::Fault fault = protocol::unless(N > 0, protocol::Fault::zero_width);
  using Takes = protocol::Shape<N == 1 ? 0 : N>;
  static constexpr int works_along = N == 1 ? protocol::any_axis : 0;
  static constexpr std::array tensors{protocol::parameter("weight", N, 0.25)};

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    // Where x is positive the slope meets 0, so that no product is made that could overflow.
    map(
        y, [](auto a, auto slope) { return select(a > 0, a, slope * at_most(a, 0)); }, x,
        slopes(context));
  }

  template <class Context, class X>
  TYPENET_INLINE static void backward(Context context, X x, auto dy, auto dx) {
    const auto by_slope = [](auto a, auto g) { return select(a > 0, 0, a * g); };
    if constexpr (N > 1) {
      add_rows(gradient<"weight">(context), by_slope, x, dy);
    } else if constexpr (Context::training) {
      typename X::Pack total = 0;
      for (const auto strip : strips(x)) {
        total = total + strip.once_each(strip.sum(by_slope, x, dy));
      }
      *gradient<"weight">(context).data += fold_lanes(total, detail::kernel::sum);
    }
    map(
        dx, [](auto a, auto g, auto slope) { return select(a > 0, g, slope * g); }, x, dy,
        slopes(context));
  }

 private:
  TYPENET_INLINE static constexpr auto slopes(auto context) {
    if constexpr (N == 1) {
      return detail::kernel::Uniform{*tensor<"weight">(context).data};
    } else {
      return tensor<"weight">(context);
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET
