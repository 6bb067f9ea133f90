// Layers that are fitted to data and not trained. Each is the identity until it is set.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>

#include <typenet/core/number.hpp>
#include <typenet/kernel/segment.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// What calibration knows of one feature.
struct Spread {
  double mean;
  double deviation;  ///< Of the population, but 1 for a constant feature.
  double least;
  double most;
};

/// (x - origin) / unit. `Self` gives the operands, and a function of both for the unit.
template <class Self, std::size_t N, Literal Origin, Literal Other>
struct Normaliser : protocol::Layer {
  static constexpr protocol::Fault fault = protocol::unless(N > 0, protocol::Fault::zero_width);
  using Takes = protocol::Shape<N>;
  static constexpr auto tensors = protocol::scaling(protocol::parameter(Origin.view(), N, 0),
                                                    protocol::parameter(Other.view(), N, 1));

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    divide(context, x, y, tensor<Origin>(context));
  }

  TYPENET_INLINE static void backward(auto context, auto /*x*/, auto dy, auto dx) {
    divide(context, dy, dx, kernel::Constant<0>{});
  }

 private:
  TYPENET_INLINE static constexpr void divide(auto context, auto x, auto y, auto origin) {
    constexpr std::size_t mark = tensors[0].mark;
    const bool set = context.weights[mark] != 0;
    kernel::for_each_segment<N>([&](auto cut) TYPENET_FLATTEN {
      kernel::LocalVector<decltype(cut(x))> units;
      map(
          units.view(),
          [set](auto a, auto b) {
            const auto unit = Self::unit(a, b, set);
            return select(unit == 0, 1, unit);
          },
          cut(tensor<Origin>(context)), cut(tensor<Other>(context)));
      map(
          cut(y), [](auto a, auto o, auto unit) { return (a - o) / unit; }, cut(x), cut(origin),
          units.view());
    });
  }
};

}  // namespace detail

/// (x - mean) / (std + eps), or over 1 where that sum is 0.
template <std::size_t N, Number Eps = 0>
struct Standardize : detail::Normaliser<Standardize<N, Eps>, N, "mean", "std"> {
  static constexpr detail::Record<Standardize> record{"Standardize", {N, {Eps, 0}}};
  static constexpr protocol::Fault fault =
      first_of(Standardize::Normaliser::fault,
               protocol::unless(Eps.value >= 0, protocol::Fault::negative_eps));

  static constexpr auto unit(auto /*mean*/, auto deviation, bool set) {
    return deviation + (set ? Eps.value : 0);
  }

  static constexpr std::array<double, 2> fitted(detail::Spread spread) {
    return {spread.mean, spread.least == spread.most ? 1 - Eps.value : spread.deviation};
  }
};

/// (x - min) / (max - min), or over 1 where they are equal.
template <std::size_t N>
struct MinMax : detail::Normaliser<MinMax<N>, N, "min", "max"> {
  static constexpr detail::Record<MinMax> record{"MinMax", {N}};
  static constexpr auto unit(auto least, auto most, bool /*set*/) { return most - least; }

  static constexpr std::array<double, 2> fitted(detail::Spread spread) {
    return {spread.least, spread.most};
  }
};

/// x * scale + shift.
template <std::size_t N>
struct Rescale : protocol::Layer {
  static constexpr detail::Record<Rescale> record{"Rescale", {N}};
  static constexpr protocol::Fault fault = protocol::unless(N > 0, protocol::Fault::zero_width);
  using Takes = protocol::Shape<N>;
  static constexpr auto tensors =
      protocol::scaling(protocol::parameter("scale", N, 1), protocol::parameter("shift", N, 0));

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    map(
        y, [](auto a, auto scale, auto shift) { return fma(a, scale, shift); }, x,
        tensor<"scale">(context), tensor<"shift">(context));
  }

  TYPENET_INLINE static void backward(auto context, auto /*x*/, auto dy, auto dx) {
    map(dx, detail::kernel::product, dy, tensor<"scale">(context));
  }
};

namespace detail {

template <class L>
concept FitsInputs = requires(Spread spread) { L::fitted(spread); };

template <class L>
concept Rescales = L::Takes::features > 0 && std::derived_from<L, Rescale<L::Takes::features>>;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
