// The layers that change only which value has which index. They copy nothing themselves.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>

#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The base of such a layer. Each has `fault_on(shape)`, and one of these two functions:
/// `reshaped(shape)` if the values keep their row-major order, or else `relabelled(strided)`.
struct Relabelling : protocol::Layer {};

template <class L>
concept Reorders = std::derived_from<L, Relabelling> && requires { L::relabelled; };

/// The fault of a shape that a user has written.
template <std::size_t... Sizes>
inline constexpr protocol::Fault shape_fault = first_of(
    protocol::unless(sizeof...(Sizes) <= most_axes, protocol::Fault::too_many_axes),
    protocol::unless(sizeof...(Sizes) > 0 && ((Sizes > 0) && ...), protocol::Fault::zero_width));

}  // namespace detail

/// Does nothing, but states the shape of a row where no other layer does.
template <std::size_t... Sizes>
struct Input : detail::Relabelling {
  static constexpr detail::Record<Input> record{"Input", {Sizes...}};
  static constexpr protocol::Fault fault = detail::shape_fault<Sizes...>;
  static constexpr detail::Dimensions stated_input{Sizes...};
  static constexpr bool passive = true;

  static constexpr protocol::Fault fault_on(detail::Dimensions shape) {
    return protocol::unless(shape == stated_input, protocol::Fault::layer_width, stated_input,
                            shape);
  }
  static constexpr detail::Dimensions reshaped(detail::Dimensions /*shape*/) {
    return stated_input;
  }
};

/// The same values in the same order, on one axis.
struct Flatten : detail::Relabelling {
  static constexpr detail::Record<Flatten> record{"Flatten"};

  static constexpr protocol::Fault fault_on(detail::Dimensions /*shape*/) { return {}; }
  static constexpr detail::Dimensions reshaped(detail::Dimensions shape) { return {shape.count()}; }
};

/// The same values in the same order, in this shape.
template <std::size_t... Sizes>
struct Reshape : detail::Relabelling {
  static constexpr detail::Record<Reshape> record{"Reshape", {Sizes...}};
  static constexpr protocol::Fault fault = detail::shape_fault<Sizes...>;
  static constexpr detail::Dimensions stated_input{(Sizes * ... * 1)};

  static constexpr protocol::Fault fault_on(detail::Dimensions shape) {
    return protocol::unless(shape.count() == stated_input.count(), protocol::Fault::reshape_size,
                            {Sizes...}, shape);
  }
  static constexpr detail::Dimensions reshaped(detail::Dimensions /*shape*/) { return {Sizes...}; }
};

/// Axis i of the result is axis number `Axes[i]` of the input.
template <int... Axes>
struct Permute : detail::Relabelling {
  static constexpr detail::Record<Permute> record{"Permute", {Axes...}};

  static constexpr protocol::Fault fault_on(detail::Dimensions shape) {
    const unsigned named = (0U | ... | (shape.has_axis(Axes) ? 1U << shape.index_of(Axes) : 0));
    return protocol::unless(sizeof...(Axes) == shape.rank && named + 1 == 1U << shape.rank,
                            protocol::Fault::not_a_permutation, {}, shape);
  }
  static constexpr detail::Strided relabelled(detail::Strided values) {
    detail::AxisOrder order{};
    std::size_t next = 0;
    ((order[next++ % order.size()] = values.shape.index_of(Axes)), ...);
    return values.permuted(order);
  }
};

/// The indices from `Begin` up to, not including, `End` along an axis.
template <std::size_t Begin, std::size_t End, int Axis = -1>
struct Slice : detail::Relabelling {
  static constexpr detail::Record<Slice> record{"Slice", {Begin, End, {Axis, -1}}};
  static constexpr protocol::Fault fault =
      first_of(protocol::unless(Begin <= End, protocol::Fault::reversed_bounds),
               protocol::unless(Begin != End, protocol::Fault::zero_width));

  static constexpr protocol::Fault fault_on(detail::Dimensions shape) {
    const std::size_t axis = shape.index_of(Axis);
    return first_of(
        protocol::unless(shape.has_axis(Axis), protocol::Fault::no_such_axis, {}, shape),
        protocol::unless(End <= shape[axis], protocol::Fault::layer_width, shape.with(axis, End),
                         shape));
  }
  static constexpr detail::Strided relabelled(detail::Strided values) {
    const std::size_t axis = values.shape.index_of(Axis);
    values.shape.sizes[axis] = Begin < End ? End - Begin : 1;
    values.offset += Begin * values.strides[axis];
    return values;
  }
};

}  // namespace typenet::inline TYPENET_TARGET
