// Memory for packs: zeroed, and aligned to a cache line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

inline constexpr std::size_t cache_line = 64;

/// An array on the heap that is copied by value. Assignment allocates only if the sizes differ.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  explicit Buffer(std::size_t size)
      : data_{static_cast<T*>(::operator new(size * sizeof(T), alignment))}, size_{size} {
    std::uninitialized_value_construct_n(data_, size_);
  }

  Buffer(const Buffer& other) : Buffer{other.size_} { std::copy_n(other.data_, size_, data_); }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  ~Buffer() { ::operator delete(data_, alignment); }

  Buffer& operator=(const Buffer& other) {
    if (size_ != other.size_) {
      *this = Buffer{other};
    } else if (this != &other) {
      std::copy_n(other.data_, size_, data_);
    }
    return *this;
  }

  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::align_val_t alignment{cache_line};

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
