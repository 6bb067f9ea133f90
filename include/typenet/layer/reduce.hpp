// The layers that reduce an axis to one value. The axis stays, with size 1, so that the result
// broadcasts against the input.
#pragma once

#include <cstddef>

#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// `Self` gives `reduced(strip, x)`, each row's result, and `spread(strip, x, g, dx)`, which writes
/// the input's gradient from the gradient `g` of that result.
template <class Self, int Axis>
struct Reduction : protocol::Layer {
  using Gives = protocol::Shape<1>;
  static constexpr int works_along = Axis;

  TYPENET_INLINE static constexpr void forward(auto /*context*/, auto x, auto y) {
    for (const auto strip : strips(x)) {
      strip.put(y, Self::reduced(strip, x));
    }
  }

  TYPENET_INLINE static void backward(auto /*context*/, auto x, auto dy, auto dx) {
    for (const auto strip : strips(x)) {
      Self::spread(strip, x, strip.first(dy), dx);
    }
  }
};

/// Each row's largest value, or NaN if it has one.
TYPENET_INLINE constexpr auto largest(auto strip, auto x) {
  // NOLINTNEXTLINE(*-redundant-expression)
  const auto larger = [](auto a, auto b) { return select(b == b, at_least(a, b), b); };
  return strip.reduce(larger, strip.first(x), kernel::same, x);
}

/// An operand whose values are the indices of their features.
struct FeatureIndex {
  template <class Cell>
  TYPENET_INLINE constexpr auto operator[](Cell at) const {
    using P = typename Cell::Of::Pack;
    return P{at.feature} + (Cell::Of::Layout::across_rows ? 0 : P::indices());
  }
};

}  // namespace detail

template <int Axis = -1>
struct ReduceSum : detail::Reduction<ReduceSum<Axis>, Axis> {
  static constexpr detail::Record<ReduceSum> record{"ReduceSum", {Axis}};

  TYPENET_INLINE static constexpr auto reduced(auto strip, auto x) {
    return strip.sum(detail::kernel::same, x);
  }
  TYPENET_INLINE static void spread(auto strip, auto /*x*/, auto g, auto dx) {
    strip.map(dx, [=] { return g; });
  }
};

template <int Axis = -1>
struct ReduceMean : detail::Reduction<ReduceMean<Axis>, Axis> {
  static constexpr detail::Record<ReduceMean> record{"ReduceMean", {Axis}};

  TYPENET_INLINE static constexpr auto reduced(auto strip, auto x) {
    return strip.mean(detail::kernel::same, x);
  }
  template <class X>
  TYPENET_INLINE static void spread(auto strip, X /*x*/, auto g, auto dx) {
    strip.map(dx, [share = g * (1.0 / X::features)] { return share; });
  }
};

/// Values that tie for the largest share its gradient equally, as in `torch.amax`.
template <int Axis = -1>
struct ReduceMax : detail::Reduction<ReduceMax<Axis>, Axis> {
  static constexpr detail::Record<ReduceMax> record{"ReduceMax", {Axis}};

  TYPENET_INLINE static constexpr auto reduced(auto strip, auto x) {
    return detail::largest(strip, x);
  }
  template <class P>
  TYPENET_INLINE static void spread(auto strip, auto x, P g, auto dx) {
    const P peak = reduced(strip, x);
    const auto is_peak = [=](P a) { return select(a == peak, 1, P{0}); };
    strip.map(dx, [=, share = g / strip.sum(is_peak, x)](P a) { return is_peak(a) * share; }, x);
  }
};

/// The Euclidean norm. At zero its gradient is zero, as in PyTorch.
template <int Axis = -1>
struct ReduceL2 : detail::Reduction<ReduceL2<Axis>, Axis> {
  static constexpr detail::Record<ReduceL2> record{"ReduceL2", {Axis}};

  TYPENET_INLINE static constexpr auto reduced(auto strip, auto x) {
    return sqrt(strip.sum(detail::kernel::product, x, x));
  }
  template <class P>
  TYPENET_INLINE static void spread(auto strip, auto x, P g, auto dx) {
    const P norm = reduced(strip, x);
    const P factor = select(norm == 0, 0, g) / select(norm == 0, 1, norm);
    strip.map(dx, [=](P a) { return a * factor; }, x);
  }
};

/// The index of the first largest value, as a number. It is NaN if any value is.
template <int Axis = -1>
struct ArgMax : detail::Reduction<ArgMax<Axis>, Axis> {
  static constexpr detail::Record<ArgMax> record{"ArgMax", {Axis}};
  static constexpr bool differentiable = false;

  template <class X>
  TYPENET_INLINE static constexpr auto reduced(auto strip, X x) {
    using P = typename X::Pack;
    const P peak = detail::largest(strip, x);
    const P index = strip.reduce(
        detail::kernel::smaller, X::features,
        [=](P a, P at) { return select(a == peak, at, X::features); }, x, detail::FeatureIndex{});
    return select(index < X::features, index, peak);
  }
};

}  // namespace typenet::inline TYPENET_TARGET
