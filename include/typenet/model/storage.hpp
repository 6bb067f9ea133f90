// Where a model keeps its array of numbers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include <typenet/core/buffer.hpp>
#include <typenet/core/error.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class T, std::size_t N>
struct InPlace {
  alignas(cache_line) T values[std::max<std::size_t>(N, 1)]{};

  [[nodiscard]] TYPENET_INLINE constexpr T* data() { return values; }
  [[nodiscard]] TYPENET_INLINE constexpr const T* data() const { return values; }
};

template <class T, std::size_t N>
class OnHeap {
 public:
  [[nodiscard]] T* data() { return present(values_.data()); }
  [[nodiscard]] const T* data() const { return present(values_.data()); }

 private:
  template <class U>
  static U* present(U* data) {
    if (data == nullptr) {
      fail("this model was moved from: assign to it before using it");
    }
    return data;
  }

  Buffer<T> values_{N};
};

/// The most that a `Model` keeps in place.
inline constexpr std::size_t small_model_bytes = std::size_t{16} * 1024;

}  // namespace typenet::inline TYPENET_TARGET::detail
