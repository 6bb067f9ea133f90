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
      kernel::Moments batch{x, context.team};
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
      kernel::Moments batch{x, context.team};
      const auto centre = batch.centre.view();
      const auto offset = batch.offset.view();
      const auto variance = batch.variance.view();
      // A team sums its gradients, so only the member with the first row reports these.
      if (x.count > 0 && (context.team == nullptr || context.team->first_row == 0)) {
        const auto rows = static_cast<double>(batch.rows.count);
        map(gradient<"running_mean">(context), kernel::sum, centre, offset);
        map(
            gradient<"running_var">(context), [=](auto v) { return v * (rows / (rows - 1)); },
            variance);
      }

      kernel::LocalVector<X> mean;   // Of dy.
      kernel::LocalVector<X> along;  // The slope of dy along x.
      add_rows(mean.view(), kernel::same, dy);
      add_rows(
          along.view(),
          [](auto g, auto a, auto c, auto o) { return g * kernel::deviation(a, c, o); }, dy, x,
          centre, offset);
      map(gradient<"bias">(context), kernel::same, mean.view());
      map(gradient<"weight">(context), over_spread, along.view(), variance);
      batch.rows.average(mean.view());
      batch.rows.average(along.view());
      map(along.view(), [](auto a, auto v) { return a / (v + Eps.value); }, along.view(), variance);

      map(gain.view(), over_spread, tensor<"weight">(context), variance);
      map(
          dx,
          [](auto g, auto a, auto c, auto o, auto m, auto slope, auto factor) {
            return (g - m - kernel::deviation(a, c, o) * slope) * factor;
          },
          dy, x, centre, offset, mean.view(), along.view(), gain.view());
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
