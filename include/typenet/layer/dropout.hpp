#pragma once

#include <typenet/core/number.hpp>
#include <typenet/core/random.hpp>
#include <typenet/layer/layer.hpp>
#include <typenet/simd/noise.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// An operand of uniform numbers that depend on the key, the row in the batch and the feature.
struct Noise {
  std::uint64_t key;
  std::size_t first_row;

  template <class Cell>
  TYPENET_INLINE auto operator[](Cell at) const {
    using E = typename Cell::Of;
    constexpr std::size_t step = E::Layout::across_rows ? E::features : 1;
    return simd::uniform<typename E::Pack, step>(key,
                                                 (first_row + at.row) * E::features + at.feature);
  }
};

}  // namespace detail

/// In training, zeroes each value with this probability and scales up the rest.
template <Number Probability>
struct Dropout : protocol::Layer {
  static constexpr detail::Record<Dropout> record{"Dropout", {Probability}};
  static constexpr protocol::Fault fault = protocol::unless(
      Probability.value >= 0 && Probability.value <= 1, protocol::Fault::not_a_share);
  static constexpr int works_along = protocol::any_axis;

  template <class Context>
  TYPENET_INLINE static constexpr void forward(Context context, auto x, auto y) {
    if constexpr (Context::training) {
      constexpr double gain = Probability.value < 1 ? 1 / (1 - Probability.value) : 0;
      const detail::Noise noise{
          detail::Random{context.key, 0}.next(),
          context.first_row + (context.team != nullptr ? context.team->first_row : 0)};
      map(
          y, [](auto a, auto u) { return a * select(u < Probability.value, 0, decltype(u){gain}); },
          x, noise);
    } else {
      map(y, detail::kernel::same, x);
    }
  }

  /// The mask is drawn again, which is quicker than keeping it.
  TYPENET_INLINE static void backward(auto context, auto /*x*/, auto dy, auto dx) {
    forward(context, dy, dx);
  }
};

}  // namespace typenet::inline TYPENET_TARGET
