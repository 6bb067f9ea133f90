#pragma once

#include <array>
#include <cstddef>

#include <typenet/core/number.hpp>
#include <typenet/kernel/moments.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Normalises each feature: in training by the whole batch, otherwise by the running statistics.
template <std::size_t N, Number Eps = 1e-5, Number Momentum = 0.1>
struct BatchNorm : protocol::Layer {
  static_assert(N > 0 && Eps.value >= 0, "a norm needs a width above 0 and an eps of at least 0");
  static_assert(Momentum.value >= 0 && Momentum.value <= 1, "the momentum is between 0 and 1");

  using Takes = protocol::Shape<N>;
  static constexpr bool whole_batch = true;
  static constexpr std::array tensors{protocol::parameter("weight", N, 1),
                                      protocol::parameter("bias", N, 0),
                                      protocol::running("running_mean", N, 0, Momentum.value),
                                      protocol::running("running_var", N, 1, Momentum.value),
                                      protocol::counter("num_batches_tracked")};

  template <class Context, class X>
  TYPENET_INLINE static constexpr void forward(Context context, X x, auto y) {
    kernel::LocalVector<X> gain;
    const auto normalise = [&](auto centre, auto offset, auto variance) {
      map(gain.view(), over_spread, tensor<"weight">(context), variance);
      map(
          y,
          [](auto a, auto c, auto o, auto g, auto b) {
            return fma(kernel::deviation(a, c, o), g, b);
          },
          x, centre, offset, gain.view(), tensor<"bias">(context));
    };
    if constexpr (Context::training) {
      kernel::Moments batch{x};
      normalise(batch.centre.view(), batch.offset.view(), batch.variance.view());
    } else {
      normalise(tensor<"running_mean">(context), kernel::Constant<0>{},
                tensor<"running_var">(context));
    }
  }

  template <class Context, class X>
  TYPENET_INLINE static void backward(Context context, X x, auto dy, auto dx) {
    kernel::LocalVector<X> gain;
    if constexpr (Context::training) {
      kernel::Moments batch{x};
      const auto centre = batch.centre.view();
      const auto offset = batch.offset.view();
      const auto variance = batch.variance.view();
      const auto rows = static_cast<double>(x.count);
      map(gradient<"running_mean">(context), kernel::sum, centre, offset);
      map(
          gradient<"running_var">(context), [=](auto v) { return v * (rows / (rows - 1)); },
          variance);

      // The batch comes in one piece, so these two sums are all that the gradients will hold.
      const auto d_weight = gradient<"weight">(context);
      const auto d_bias = gradient<"bias">(context);
      add_rows(d_bias, kernel::same, dy);
      add_rows(
          d_weight, [](auto g, auto a, auto c, auto o) { return g * kernel::deviation(a, c, o); },
          dy, x, centre, offset);
      map(d_weight, over_spread, d_weight, variance);

      map(gain.view(), over_spread, tensor<"weight">(context), variance);
      const auto along = variance;  // The variance is not needed after this.
      map(
          along, [=](auto d, auto v) { return over_spread(d, v) * (1 / rows); }, d_weight,
          variance);
      map(
          dx,
          [share = 1 / rows](auto g, auto a, auto c, auto o, auto total, auto slope, auto factor) {
            return (g - total * share - kernel::deviation(a, c, o) * slope) * factor;
          },
          dy, x, centre, offset, d_bias, along, gain.view());
    } else {
      map(gain.view(), over_spread, tensor<"weight">(context), tensor<"running_var">(context));
      map(dx, kernel::product, dy, gain.view());
    }
  }

 private:
  static constexpr auto over_spread = [](auto a, auto variance) {
    return a / sqrt(variance + Eps.value);
  };
};

}  // namespace typenet::inline TYPENET_TARGET
