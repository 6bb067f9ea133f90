#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include <typenet/core/error.hpp>
#include <typenet/layer/tensor.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Moves every tensor `share` of the way to `other`'s. Both ends are exact.
template <class T>
void lerp(std::span<const protocol::Tensor> tensors, T* values, const T* other, double share) {
  using P = simd::Pack<T>;
  if (!simd::is_finite(share)) {
    fail("lerp needs a finite share, not %g", share);
  }
  const T* const nearer = share < 0.5 ? values : other;
  const P step = share < 0.5 ? share : share - 1;
  for (const protocol::Tensor& tensor : tensors) {
    if (tensor.role == protocol::Role::counter) {
      const double count = tensor.read(values, 0);
      tensor.write(values, [&](std::size_t) {
        return std::round(count + share * (tensor.read(other, 0) - count));
      });
      continue;
    }
    const std::size_t end = tensor.offset + tensor.extent;
    for (std::size_t i = tensor.offset; i < end; i += P::lanes) {
      fma(step, P::load(other + i) - P::load(values + i), P::load(nearer + i)).store(values + i);
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
