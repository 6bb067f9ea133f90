#pragma once

#include <cstddef>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// A list that grows up to `Capacity` items. Unlike `std::vector`, it can be a constant.
template <class T, std::size_t Capacity>
struct FixedVector {
  T items[Capacity + 1]{};  // An array cannot be empty.
  std::size_t count = 0;

  /// Returns the new item's index.
  constexpr std::size_t add(const T& item) {
    items[count] = item;
    return count++;
  }

  constexpr T& operator[](std::size_t i) { return items[i]; }
  constexpr const T& operator[](std::size_t i) const { return items[i]; }
  constexpr T& last() { return items[count - 1]; }
  [[nodiscard]] constexpr const T* begin() const { return items; }
  [[nodiscard]] constexpr const T* end() const { return items + count; }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
