// Where a model keeps its array of numbers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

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
  OnHeap() = default;
  OnHeap(const OnHeap&) = default;
  OnHeap(OnHeap&&) noexcept = default;
  OnHeap& operator=(const OnHeap&) = default;
  ~OnHeap() = default;

  /// Keeps its own memory if it has any, so that views of it last, as those of a small model do.
  OnHeap& operator=(OnHeap&& other) noexcept {
    if (values_.size() == other.values_.size()) {
      values_ = other.values_;
    } else {
      values_ = std::move(other.values_);
    }
    return *this;
  }

  [[nodiscard]] T* data() { return present(values_.data()); }
  [[nodiscard]] const T* data() const { return present(values_.data()); }

 private:
  template <class U>
  U* present(U* data) const {
    if (values_.size() != N) {
      fail("this model was moved from: assign to it before using it");
    }
    return data;
  }

  Buffer<T> values_{N};
};

/// The most that a `Model` keeps in place.
inline constexpr std::size_t small_model_bytes = std::size_t{16} * 1024;

}  // namespace typenet::inline TYPENET_TARGET::detail
