#pragma once

#include <array>
#include <cstddef>

#include <typenet/core/number.hpp>
#include <typenet/kernel/moments.hpp>
#include <typenet/kernel/segment.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Normalises each channel, which is an index of the first axis: in training by the whole batch,
/// otherwise by the running statistics.
template <std::size_t N, Number Eps = 1e-5, Number Momentum = 0.1>
struct BatchNorm : protocol::Layer {
  static constexpr detail::Record<BatchNorm> record{"BatchNorm", {N, {Eps, 1e-5}, {Momentum, 0.1}}};
  static constexpr protocol::Fault fault = first_of(
      protocol::unless(N > 0, protocol::Fault::zero_width),
      protocol::unless(Eps.value >= 0, protocol::Fault::negative_eps),
      protocol::unless(Momentum.value >= 0 && Momentum.value <= 1, protocol::Fault::not_a_share));

  using Takes = protocol::Shape<N>;
  static constexpr int works_along = 0;
  static constexpr bool whole_batch = true;
  static constexpr std::array tensors{protocol::parameter("weight", N, 1),
                                      protocol::parameter("bias", N, 0),
                                      protocol::running("running_mean", N, 0, Momentum.value),
                                      protocol::running("running_var", N, 1, Momentum.value),
                                      protocol::counter("num_batches_tracked")};

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    detail::kernel::for_each_segment<N>(
        [&](auto cut) TYPENET_FLATTEN { forward_segment(context, cut, cut(x), cut(y)); });
  }

  TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
    detail::kernel::for_each_segment<N>([&](auto cut) TYPENET_FLATTEN {
      backward_segment(context, cut, cut(x), cut(dy), cut(dx));
    });
  }

 private:
  static constexpr auto over_spread = [](auto a, auto variance) {
    return a / sqrt(variance + Eps.value);
  };

  template <class Context, class X>
  TYPENET_INLINE static constexpr void forward_segment(Context context, auto cut, X x, auto y) {
    detail::kernel::LocalVector<X> gain;
    const auto normalise = [&](auto centre, auto offset, auto variance) {
      map(gain.view(), over_spread, cut(tensor<"weight">(context)), variance);
      map(
          y,
          [](auto a, auto c, auto o, auto g, auto b) {
            return fma(detail::kernel::deviation(a, c, o), g, b);
          },
          x, centre, offset, gain.view(), cut(tensor<"bias">(context)));
    };
    if constexpr (Context::training) {
      detail::kernel::Moments batch{x, context.team};
      normalise(batch.centre.view(), batch.offset.view(), batch.variance.view());
    } else {
      normalise(cut(tensor<"running_mean">(context)), detail::kernel::Constant<0>{},
                cut(tensor<"running_var">(context)));
    }
  }

  template <class Context, class X>
  TYPENET_INLINE static void backward_segment(Context context, auto cut, X x, auto dy, auto dx) {
    detail::kernel::LocalVector<X> gain;
    if constexpr (Context::training) {
      detail::kernel::Moments batch{x, context.team};
      const auto centre = batch.centre.view();
      const auto offset = batch.offset.view();
      const auto variance = batch.variance.view();
      // A team sums its gradients, so only the member with the first row reports these.
      if (x.count > 0 && (context.team == nullptr || context.team->first_row == 0)) {
        const auto rows = static_cast<double>(batch.rows.count);
        map(cut(gradient<"running_mean">(context)), detail::kernel::sum, centre, offset);
        map(
            cut(gradient<"running_var">(context)), [=](auto v) { return v * (rows / (rows - 1)); },
            variance);
      }

      detail::kernel::LocalVector<X> mean;   // The mean of dy.
      detail::kernel::LocalVector<X> along;  // The slope of dy along x.
      add_rows(mean.view(), detail::kernel::same, dy);
      add_rows(
          along.view(),
          [](auto g, auto a, auto c, auto o) { return g * detail::kernel::deviation(a, c, o); }, dy,
          x, centre, offset);
      map(cut(gradient<"bias">(context)), detail::kernel::same, mean.view());
      map(cut(gradient<"weight">(context)), over_spread, along.view(), variance);
      batch.rows.average(mean.view());
      batch.rows.average(along.view());
      map(along.view(), [](auto a, auto v) { return a / (v + Eps.value); }, along.view(), variance);

      map(gain.view(), over_spread, cut(tensor<"weight">(context)), variance);
      map(
          dx,
          [](auto g, auto a, auto c, auto o, auto m, auto slope, auto factor) {
            return (g - m - detail::kernel::deviation(a, c, o) * slope) * factor;
          },
          dy, x, centre, offset, mean.view(), along.view(), gain.view());
    } else {
      map(gain.view(), over_spread, cut(tensor<"weight">(context)),
          cut(tensor<"running_var">(context)));
      map(dx, detail::kernel::product, dy, gain.view());
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET
