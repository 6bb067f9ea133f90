// Elementwise work as views: what a layer writes to one is changed on its way to memory.
#pragma once

#include <concepts>

#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Writes the function's values to `y`, and its slopes to `slopes` if they are wanted.
template <class Function, class Slopes>
TYPENET_INLINE constexpr auto activating(kernel::View auto y, Slopes slopes) {
  return sink(y, [=](auto at, auto input) {
    if constexpr (Function::hazardous) {
      input = kernel::without_padding(at, input);
    }
    const auto result = Function::value(input);
    y.put(at, result);
    if constexpr (kernel::Wanted<Slopes>) {
      slopes.put(at, Function::slope(input, result));
    }
  });
}

/// Writes to `out` what it is given times `other`.
TYPENET_INLINE constexpr auto times(kernel::View auto out, kernel::View auto other) {
  return sink(out, [=](auto at, auto value) { out.put(at, value * other[at]); });
}

/// Writes gradients to `dx` times the slope of a function, which follows from its results.
template <class Function>
TYPENET_INLINE constexpr auto times_slope(kernel::View auto dx, kernel::View auto results) {
  return sink(
      dx, [=](auto at, auto gradient) { dx.put(at, gradient * Function::slope({}, results[at])); });
}

/// Writes to `out` what it is given plus `other`. `Discard` stays so.
template <class Out>
TYPENET_INLINE constexpr auto plus(Out out, kernel::View auto other) {
  if constexpr (kernel::Wanted<Out>) {
    return sink(out, [=](auto at, auto value) { out.put(at, value + other[at]); });
  } else {
    return out;
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
