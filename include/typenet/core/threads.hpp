// Running on several threads, which happens only when asked and only through OpenMP.
#pragma once

#include <algorithm>
#include <cstddef>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <typenet/core/error.hpp>
#include <typenet/core/sizes.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The most threads that a call may use.
struct Threads {
  int count = 1;
};

namespace detail {

/// One of the threads that share a piece of work.
struct Member {
  std::size_t rank = 0;
  std::size_t size = 1;
  /// Waits for the others, if there are any. A function of this header would not do: the linker
  /// might take its copy from a file built without OpenMP.
  void (*wait)() = nullptr;

  struct Slice {
    std::size_t first;
    std::size_t count;
  };

  /// This member's part of `total` things, cut at multiples of `unit`.
  [[nodiscard]] TYPENET_INLINE Slice slice(std::size_t total, std::size_t unit) const {
    if (size == 1) {
      return {0, total};
    }
    const auto cut = [&](std::size_t i) {
      return std::min(total, divide_up(total, unit) * i / size * unit);
    };
    return {cut(rank), cut(rank + 1) - cut(rank)};
  }
};

inline std::size_t checked(Threads threads) {
  if (threads.count < 1 || threads.count > 1024) {
    fail("the number of threads is %d, but must be from 1 to 1024", threads.count);
  }
#ifndef _OPENMP
  if (threads.count > 1) {
    fail("%d threads were asked for, but this program was built without OpenMP (-fopenmp)",
         threads.count);
  }
#endif
  return static_cast<std::size_t>(threads.count);
}

#ifdef _OPENMP
inline void barrier() {
#pragma omp barrier
}
#endif

/// Calls `work(member)` on up to `threads` threads. It must not throw.
TYPENET_INLINE void in_parallel([[maybe_unused]] std::size_t threads, auto work) {
#ifdef _OPENMP
  if (threads > 1) {
#pragma omp parallel num_threads(static_cast<int>(threads))
    work(Member{static_cast<std::size_t>(omp_get_thread_num()),
                static_cast<std::size_t>(omp_get_num_threads()), barrier});
    return;
  }
#endif
  work(Member{});
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
