// Room for a model's numbers while they are loaded and checked.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

#include <typenet/core/buffer.hpp>
#include <typenet/io/file/system.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// An array that is zeroed and aligned like a `Buffer`. It uses `calloc`, which need not write
/// zeros to memory that is fresh from the system. That saves a pass over a large model.
template <class T>
class StagingBuffer {
 public:
  explicit StagingBuffer(std::size_t size) {
    std::size_t bytes = size * sizeof(T) + cache_line;
    void* start = std::calloc(bytes, 1);
    if (start == nullptr) throw std::bad_alloc{};
    memory_.reset(start);
    prefer_large_pages(start, bytes);
    values_ = {static_cast<T*>(std::align(cache_line, size * sizeof(T), start, bytes)), size};
  }

  std::span<T> values() const { return values_; }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::span<T> values_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
