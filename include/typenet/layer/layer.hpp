// The layer protocol: what a layer declares. See docs/extending.md.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <typenet/kernel/map.hpp>
#include <typenet/layer/context.hpp>
#include <typenet/layer/record.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

/// The shape of one row.
template <std::size_t Features>
struct Shape {
  static constexpr std::size_t features = Features;
};

/// As `Takes`, whatever the neighbours have. As `Gives`, the shape taken.
using AnyShape = Shape<0>;

/// A mistake in a layer's arguments, or in the shape that reaches it. It stays a value until a
/// model is made, and then becomes the error that `detail::FaultErrors` lists at the same place.
struct Fault {
  enum Kind : std::uint8_t {
    none,
    layer_width,
    branch_width,
    not_a_layer,
    zero_width,
    not_a_share,
    missing_eps,
    negative_eps,
    reversed_bounds,
    not_a_bias,
    wrong_variable,
  };

  Kind kind = none;
  std::size_t expected = 0;
  std::size_t given = 0;
  std::array<std::size_t, 32> position{};  ///< The index at each level, innermost first.
  std::size_t depth = 0;

  friend constexpr Fault first_of(Fault a, std::same_as<Fault> auto... others) {
    ((a = a.kind != none ? a : others), ...);
    return a;
  }
};

/// That kind of fault, unless the condition holds.
constexpr Fault unless(bool condition, Fault::Kind kind) {
  return {condition ? Fault::none : kind};
}

/// The fault of two branches that must be equally wide.
constexpr Fault unless_equal(std::size_t first, std::size_t second) {
  return first == second ? Fault{} : Fault{Fault::branch_width, first, second};
}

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

  static constexpr std::array<Tensor, 0> tensors{};
  /// The blocks that `kept<i>(context)` offers.
  static constexpr std::size_t blocks = 0;
  /// Whether a row's result in training depends on the other rows.
  static constexpr bool whole_batch = false;
  /// Whether training may go through it.
  static constexpr bool differentiable = true;

  // The rest is for layers that hold others, and for `Linear`.

  /// The workspace of inner layers, for one row: without and with what `backward` needs.
  static constexpr std::size_t scratch = 0;
  static constexpr std::size_t tape = 0;
  /// Whether it reads `x` value by value, so that a user's row need not be padded for it.
  static constexpr bool reads_values = false;
  static constexpr Fault fault{};
};

}  // namespace typenet::inline TYPENET_TARGET::protocol
