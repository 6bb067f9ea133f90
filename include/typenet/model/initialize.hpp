// The first values of a network's tensors. One seed gives the same bits on every target.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include <typenet/core/random.hpp>
#include <typenet/layer/tensor.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET {

/// A scheme gives the square of the bound within which a `Linear`'s tensor is drawn.
namespace init {

/// What `nn.Linear` does.
struct Default {
  static constexpr double squared_bound(const protocol::Tensor& tensor) {
    return 1 / static_cast<double>(tensor.fan_in);
  }
};

struct Zeros {
  static constexpr double squared_bound(const protocol::Tensor& /*tensor*/) { return 0; }
};

struct He {
  static constexpr double squared_bound(const protocol::Tensor& tensor) {
    return tensor.is_matrix ? 6 / static_cast<double>(tensor.fan_in) : 0;
  }
};

struct Xavier {
  static constexpr double squared_bound(const protocol::Tensor& tensor) {
    return tensor.is_matrix ? 6 / static_cast<double>(tensor.fan_in + tensor.rows) : 0;
  }
};

template <class S>
concept Scheme = requires(const protocol::Tensor& tensor) { S::squared_bound(tensor); };

}  // namespace init

namespace detail {

/// Draws the tensors that start at random, and leaves the others.
template <init::Scheme Scheme, class T>
constexpr void draw(std::span<const protocol::Tensor> tensors, T* values, Seed seed) {
  std::uint64_t stream = 0;
  for (const protocol::Tensor& tensor : tensors) {
    if (tensor.fan_in > 0) {
      Random random{seed, stream++};
      const auto bound =
          static_cast<float>(sqrt(simd::Pack<double, 1>{Scheme::squared_bound(tensor)}).value);
      tensor.write(values, [&](std::size_t) {
        return bound == 0 ? 0 : random.symmetric() * static_cast<double>(bound);
      });
    }
  }
}

/// Gives every tensor its first values, in an array that is all zeros. Scaling layers stay unset.
template <class T>
constexpr void start(std::span<const protocol::Tensor> tensors, T* values, Seed seed) {
  for (const protocol::Tensor& tensor : tensors) {
    for (std::size_t i = 0; tensor.fill != 0 && i < tensor.columns; ++i) {
      values[tensor.offset + i] = static_cast<T>(tensor.fill);
    }
  }
  draw<init::Default>(tensors, values, seed);
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
