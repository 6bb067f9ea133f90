#pragma once

#include <typenet/simd/pack.hpp>

namespace typenet {

/// An integer or a real as a template argument, which not every compiler takes as a plain double.
struct Number {
  double value = 0;

  Number() = default;
  constexpr Number(detail::simd::Arithmetic auto number) : value{static_cast<double>(number)} {}
};

}  // namespace typenet
