// The norms that work on each row alone.
#pragma once

#include <array>
#include <cstddef>

#include <typenet/core/number.hpp>
#include <typenet/kernel/moments.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

inline constexpr double eps_not_given = -0x1p100;

/// LayerNorm, or without `Centred` RMSNorm.
template <std::size_t N, Number Eps, bool Centred>
struct RowNorm : protocol::Layer {
  static constexpr protocol::Fault fault = first_of(
      protocol::unless(N > 0, protocol::Fault::zero_width),
      protocol::unless(Centred || Eps.value != eps_not_given, protocol::Fault::missing_eps),
      protocol::unless(Eps.value >= 0, protocol::Fault::negative_eps));

  using Takes = protocol::Shape<N>;
  static constexpr std::size_t blocks = 1;

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    const auto weight = tensor<"weight">(context);
    for (const auto strip : strips(x)) {
      const auto normalise = normaliser(strip, x);
      if constexpr (Centred) {
        strip.map(
            y, [=](auto a, auto w, auto b) { return fma(normalise(a), w, b); }, x, weight,
            tensor<"bias">(context));
      } else {
        strip.map(y, [=](auto a, auto w) { return normalise(a) * w; }, x, weight);
      }
    }
  }

  TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
    const auto weight = tensor<"weight">(context);
    const auto normal = kept(context, x);
    for (const auto strip : strips(x)) {
      const auto normalise = normaliser(strip, x);
      strip.map(normal, normalise, x);
      const auto mean = Centred ? strip.mean(kernel::product, dy, weight) : 0;
      const auto along =
          strip.mean([](auto g, auto w, auto n) { return g * w * n; }, dy, weight, normal);
      strip.map(
          dx, [=](auto g, auto w, auto n) { return (g * w - mean - n * along) * normalise.scale; },
          dy, weight, normal);
    }
    add_rows(gradient<"weight">(context), kernel::product, dy, normal);
    if constexpr (Centred) {
      add_rows(gradient<"bias">(context), kernel::same, dy);
    }
  }

 private:
  template <class P>
  struct Statistics {
    P centre = 0;
    P offset = 0;
    P scale = 1;

    TYPENET_INLINE constexpr P operator()(P a) const {
      return (Centred ? kernel::deviation(a, centre, offset) : a) * scale;
    }
  };

  TYPENET_INLINE static constexpr auto normaliser(auto strip, auto x) {
    Statistics<typename decltype(x)::Pack> found;
    if constexpr (Centred) {
      found.centre = strip.mean(kernel::same, x);
      found.offset = strip.mean(found, x);
    }
    const auto variance = strip.mean([=](auto a) { return found(a) * found(a); }, x);
    found.scale = 1 / sqrt(variance + Eps.value);
    return found;
  }
};

}  // namespace detail

template <std::size_t N, Number Eps = 1e-5>
struct LayerNorm : detail::RowNorm<N, Eps, true> {
  static constexpr detail::Record<LayerNorm> record{"LayerNorm", {N, {Eps, 1e-5}}};
  static constexpr std::array tensors{protocol::parameter("weight", N, 1),
                                      protocol::parameter("bias", N, 0)};
};

/// `Eps` must be given: libraries differ in their defaults, and no file of weights records it.
template <std::size_t N, Number Eps = detail::eps_not_given>
struct RMSNorm : detail::RowNorm<N, Eps, false> {
  static constexpr detail::Record<RMSNorm> record{"RMSNorm", {N, Eps}};
  static constexpr std::array tensors{protocol::parameter("weight", N, 1)};
};

}  // namespace typenet::inline TYPENET_TARGET
