#pragma once

#include <typenet/layer/activation.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// An activation's value and slope at one point.
struct Response {
  double value;
  double slope;
};

template <Elementwise A>
Response respond(double x) {
  const simd::Pack<double, 1> input = x;
  const auto result = A::Function::value(input);
  return {result.value, A::Function::slope(input, result).value};
}

}  // namespace typenet::inline TYPENET_TARGET::detail
