#pragma once

#include <typenet/simd/pack.hpp>

namespace typenet {

/// Wraps an integer or a real for use as a template argument. Not every compiler accepts a plain
/// `double` there.
struct Number {
  double value = 0;

  Number() = default;
  constexpr Number(detail::simd::Arithmetic auto number) : value{static_cast<double>(number)} {}
};

}  // namespace typenet
