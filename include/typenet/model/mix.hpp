// Taking values from another model of the same network.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include <typenet/core/error.hpp>
#include <typenet/layer/tensor.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Copies every tensor to a model with another number type.
template <class From, class To>
constexpr void convert(std::span<const protocol::Tensor> sources, const From* from,
                       std::span<const protocol::Tensor> tensors, To* to) {
  for (std::size_t n = 0; n < tensors.size(); ++n) {
    const protocol::Tensor& source = sources[n];
    if (source.halved || tensors[n].halved) {
      tensors[n].write(to, [&](std::size_t i) { return source.read(from, i); });
    } else {
      std::transform(from + source.offset, from + source.offset + source.extent,
                     to + tensors[n].offset, [](From value) { return static_cast<To>(value); });
    }
  }
}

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
    if (tensor.role == protocol::Role::counter || tensor.halved) {
      tensor.write(values, [&](std::size_t i) {
        const double mixed = std::lerp(tensor.read(values, i), tensor.read(other, i), share);
        return tensor.halved ? mixed : std::round(mixed);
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
