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

/// `value`, unless it is finite and would round to infinity in this tensor of a model of `T`.
template <simd::Real T, simd::Arithmetic Value>
constexpr Value in_range(const protocol::Tensor& tensor, Value value) {
  const auto exact = static_cast<double>(value);
  if (simd::is_finite(exact) && tensor.format.overflows<T>(exact)) {
    fail("the value %g is too large for \"%s\", which holds numbers as %s", exact,
         tensor.name.c_str(), tensor.format.name<T>());
  }
  return value;
}

/// Copies every tensor to a model with another number type. Throws if that cannot hold one.
template <class From, class To>
constexpr void convert(std::span<const protocol::Tensor> sources, const From* from,
                       std::span<const protocol::Tensor> tensors, To* to) {
  for (std::size_t n = 0; n < tensors.size(); ++n) {
    const protocol::Tensor& source = sources[n];
    const protocol::Tensor& tensor = tensors[n];
    if (!source.format.is_native() || !tensor.format.is_native()) {
      tensor.write(to, [&](std::size_t i) { return in_range<To>(tensor, source.read(from, i)); });
    } else if constexpr (sizeof(To) >= sizeof(From)) {
      std::copy_n(from + source.offset, source.extent, to + tensor.offset);
    } else {
      std::transform(from + source.offset, from + source.offset + source.extent, to + tensor.offset,
                     [&](From value) { return static_cast<To>(in_range<To>(tensor, value)); });
    }
  }
}

/// Moves every tensor `share` of the way to `other`'s. Both ends are exact. A scaling layer that is
/// set on one side only takes that side's values, since the other side's are only placeholders.
template <class T>
void lerp(std::span<const protocol::Tensor> tensors, T* values, const T* other, double share) {
  using P = simd::Pack<T>;
  if (!simd::is_finite(share)) {
    fail("lerp needs a finite share, not %g", share);
  }
  const T* const nearer = share < 0.5 ? values : other;
  const P step = share < 0.5 ? share : share - 1;
  for (const protocol::Tensor& tensor : tensors) {
    // The mark that a scaling layer's two tensors share lies in the second, so it changes last.
    if (tensor.is_unset(other)) {
      continue;
    }
    if (tensor.is_unset(values)) {
      std::copy_n(other + tensor.offset, tensor.extent, values + tensor.offset);
      continue;
    }
    const bool counts = tensor.role == protocol::Role::counter;
    if (counts || !tensor.format.is_native()) {
      tensor.write(values, [&](std::size_t i) {
        const double mixed = std::lerp(tensor.read(values, i), tensor.read(other, i), share);
        return counts ? std::round(mixed) : mixed;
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
