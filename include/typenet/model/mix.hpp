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

/// Copies every tensor to a model with another number type. Throws if that cannot hold one.
template <class From, class To>
constexpr void convert(std::span<const protocol::Tensor> sources, const From* from,
                       std::span<const protocol::Tensor> tensors, To* to) {
  for (std::size_t n = 0; n < tensors.size(); ++n) {
    const protocol::Tensor& source = sources[n];
    const protocol::Tensor& tensor = tensors[n];
    if (!source.format.is_native() || !tensor.format.is_native()) {
      tensor.write(to, [&](std::size_t i) {
        return expect_representable<To>(tensor, source.read(from, i));
      });
    } else if constexpr (sizeof(To) >= sizeof(From)) {
      std::copy_n(from + source.offset, source.extent, to + tensor.offset);
    } else {
      std::transform(
          from + source.offset, from + source.offset + source.extent, to + tensor.offset,
          [&](From value) { return static_cast<To>(expect_representable<To>(tensor, value)); });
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
    // The mark that says that a scaling layer is set lies in its second tensor, so both tensors are
    // tested before it is overwritten.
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
        const double from = tensor.read(values, i);
        const double to = tensor.read(other, i);
        const double mixed = from == to ? from : std::lerp(from, to, share);
        return counts ? std::round(mixed) : mixed;
      });
      continue;
    }
    const std::size_t end = tensor.offset + tensor.extent;
    for (std::size_t i = tensor.offset; i < end; i += P::lanes) {
      const P from = P::load(values + i);
      const P to = P::load(other + i);
      // The difference is NaN for equal infinities, and may overflow where it is not needed.
      const P gap = select(from == to || step == 0, 0, to - from);
      fma(step, gap, P::load(nearer + i)).store(values + i);
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
