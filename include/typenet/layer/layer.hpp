// The layer protocol: what a layer declares. See docs/extending.md.
#pragma once

#include <array>
#include <cstddef>
#include <limits>

#include <typenet/kernel/concatenate.hpp>
#include <typenet/kernel/map.hpp>
#include <typenet/layer/context.hpp>
#include <typenet/layer/fault.hpp>
#include <typenet/layer/record.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

/// The size of the axis that a layer works along.
template <std::size_t Features>
struct Shape {
  static constexpr std::size_t features = Features;
};

/// As `Takes`, whatever the neighbours have. As `Gives`, the shape taken.
using AnyShape = Shape<0>;

/// As `works_along`, says that a built-in layer treats all values alike, so any rows of them will
/// do.
inline constexpr int any_axis = std::numeric_limits<int>::min();

/// The base of every layer, with the defaults. A layer adds
///
///     static constexpr void forward(auto context, auto x, auto y);
///     static void backward(auto context, auto x, auto dy, auto dx);
///
/// which write each value of `y` and `dx` once, and never read them. If its tensors or its code
/// depend on the shape that reaches it, it puts them in `template <class Shape> struct Bound`.
struct Layer {
  using Takes = AnyShape;
  using Gives = AnyShape;
  /// The axis whose values are the features of `x`. Each index of the other axes is a row of `x`.
  static constexpr int works_along = -1;

  static constexpr std::array<Tensor, 0> tensors{};
  /// The blocks that `kept<i>(context, x)` offers: how many as wide as `x`, or an array of widths.
  static constexpr std::size_t blocks = 0;
  /// Whether a row's result in training depends on the other rows.
  static constexpr bool whole_batch = false;
  /// Whether it has a `backward`. If not, no gradient passes through it.
  static constexpr bool differentiable = true;
  /// Whether a built-in layer reads nothing past the last feature of `x`, so that a user's row
  /// needs no padding.
  static constexpr bool reads_values = false;
  static constexpr Fault fault{};
};

}  // namespace typenet::inline TYPENET_TARGET::protocol
