// Running on several threads, which happens only when asked and only through OpenMP.
#pragma once

#include <algorithm>
#include <cstddef>

#ifdef _OPENMP
#include <omp.h>

#include <atomic>
#include <cstdint>
#include <exception>
#endif

#include <typenet/core/error.hpp>
#include <typenet/core/sizes.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The most threads that a call may use.
struct Threads {
  int count = 1;
};

namespace detail {

/// Lets one thread wait for the others. `wait` is virtual because a program may mix files built
/// with and without OpenMP, and the linker could keep the wrong file's copy of a plain function.
class Barrier {
 public:
  virtual void wait() = 0;

 protected:
  ~Barrier() = default;
};

/// Whether the threads that share a piece of work use their `Barrier`. If they do, each must call
/// `wait` once more after the last thing that can throw, because a thread that throws waits there.
enum class Waits : bool { no, yes };

/// One of the threads that share a piece of work.
struct Member {
  std::size_t rank = 0;
  std::size_t size = 1;
  Barrier* barrier = nullptr;  ///< May be null if this is the only thread.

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
/// Holds the first exception that any thread throws, to be rethrown when all have ended. OpenMP
/// stops the program if an exception escapes from a thread.
struct Failure {
  std::exception_ptr exception;
  /// How many barriers that thread had passed.
  std::atomic<std::size_t> barriers = SIZE_MAX;
};

/// Runs one thread's share of the work. If the work throws, the thread still goes to the next
/// barrier, so that the others do not wait there for ever. They all stop after that barrier.
class OpenMpThread final : public Barrier {
 public:
  explicit OpenMpThread(Failure& failure) : failure_{failure} {}

  void run([[maybe_unused]] Waits waits, auto& work) {
    const Member member{static_cast<std::size_t>(omp_get_thread_num()),
                        static_cast<std::size_t>(omp_get_num_threads()), this};
#ifdef __cpp_exceptions
    try {
      work(member);
    } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the cause is in `failure_`.
    } catch (...) {
      if (std::size_t none = SIZE_MAX; failure_.barriers.compare_exchange_strong(none, passed_)) {
        failure_.exception = std::current_exception();
      }
      if (waits == Waits::yes) {
        meet();
      }
    }
#else
    work(member);
#endif
  }

  void wait() override {
    meet();
#ifdef __cpp_exceptions
    // Stop only for a failure before this barrier. A thread that failed after it is waiting at the
    // next one.
    if (failure_.barriers < passed_) {
      throw Stopped{};
    }
#endif
  }

 private:
  struct Stopped {};

  void meet() {
#pragma omp barrier
    ++passed_;
  }

  Failure& failure_;
  std::size_t passed_ = 0;
};

TYPENET_NOINLINE void on_threads(std::size_t threads, Waits waits, auto work) {
  Failure failure;
#pragma omp parallel num_threads(static_cast<int>(threads))
  OpenMpThread{failure}.run(waits, work);
  if (failure.exception) {
    std::rethrow_exception(failure.exception);
  }
}
#endif

/// Calls `work(member)` on up to `threads` threads. If any throws, so does this, once all have
/// ended.
TYPENET_INLINE void in_parallel([[maybe_unused]] std::size_t threads, [[maybe_unused]] Waits waits,
                                auto work) {
#ifdef _OPENMP
  if (threads > 1) {
    return on_threads(threads, waits, work);
  }
#endif
  work(Member{});
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
