#pragma once

#include <concepts>

#include <typenet/layer/layer.hpp>
#include <typenet/simd/logarithm.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// Writes exp(x - peak) to `powers`, and returns each row's sum of them.
TYPENET_INLINE constexpr auto exponentiate(auto strip, auto powers, auto x, auto peak) {
  strip.map(powers, [=](auto a) { return exp_of_negative(a - peak); }, x);
  return strip.sum(kernel::same, powers);
}

}  // namespace detail

struct Softmax : protocol::Layer {
  static constexpr detail::Record<Softmax> record{"Softmax"};
  static constexpr std::size_t blocks = 1;

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    const auto powers = kept(context, x);
    for (const auto strip : strips(x)) {
      const auto share = 1 / detail::exponentiate(strip, powers, x, strip.max(x));
      strip.map(y, [=](auto e) { return e * share; }, powers);
    }
  }

  TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
    const auto powers = kept(context, x);
    for (const auto strip : strips(x)) {
      const auto share = 1 / strip.sum(detail::kernel::same, powers);
      const auto mean = strip.sum(detail::kernel::product, powers, dy) * share;
      strip.map(dx, [=](auto e, auto g) { return e * share * (g - mean); }, powers, dy);
    }
  }
};

struct LogSoftmax : protocol::Layer {
  static constexpr detail::Record<LogSoftmax> record{"LogSoftmax"};
  static constexpr std::size_t blocks = 1;

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    for (const auto strip : strips(x)) {
      const auto peak = strip.max(x);
      const auto excess = log(detail::exponentiate(strip, kept(context, x), x, peak));
      strip.map(y, [=](auto a) { return opaque(a - peak) - excess; }, x);
    }
  }

  TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
    const auto powers = kept(context, x);
    for (const auto strip : strips(x)) {
      const auto share =
          strip.sum(detail::kernel::same, dy) / strip.sum(detail::kernel::same, powers);
      strip.map(dx, [=](auto e, auto g) { return g - e * share; }, powers, dy);
    }
  }
};

namespace detail {

template <class L>
concept AnySoftmax = std::derived_from<L, Softmax> || std::derived_from<L, LogSoftmax>;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
