// Where a model keeps its array of numbers.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <typenet/core/buffer.hpp>
#include <typenet/core/error.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class T, std::size_t N>
struct InPlace {
  alignas(cache_line) T values[std::max<std::size_t>(N, 1)]{};

  [[nodiscard]] TYPENET_INLINE constexpr T* data() { return values; }
  [[nodiscard]] TYPENET_INLINE constexpr const T* data() const { return values; }
  [[nodiscard]] static constexpr bool known_finite(auto /*examine*/) { return false; }
};

/// A cached yes or no. Readers work it out when they first need it, on any thread and with no lock.
/// A copy starts with an empty cache.
class Memo {
 public:
  Memo() = default;
  Memo(const Memo& /*other*/) noexcept {}
  Memo& operator=(const Memo& /*other*/) noexcept {  // NOLINT(*-self-assignment)
    forget();
    return *this;
  }
  ~Memo() = default;

  void forget() { state_.store(State::unknown, std::memory_order_relaxed); }

  [[nodiscard]] bool recall(auto work_out) const {
    State state = state_.load(std::memory_order_relaxed);
    if (state == State::unknown) {
      state = work_out() ? State::yes : State::no;
      state_.store(state, std::memory_order_relaxed);
    }
    return state == State::yes;
  }

 private:
  enum class State : std::uint8_t { unknown, no, yes };
  mutable std::atomic<State> state_ = State::unknown;
};

template <class T, std::size_t N>
class OnHeap {
 public:
  OnHeap() = default;
  OnHeap(const OnHeap&) = default;
  OnHeap(OnHeap&&) noexcept = default;
  OnHeap& operator=(const OnHeap&) = default;
  ~OnHeap() = default;

  /// Copies into its own memory if it has any, so that views of its tensors stay valid, as those of
  /// a small model do.
  OnHeap& operator=(OnHeap&& other) noexcept {
    finite_.forget();
    if (values_.size() == other.values_.size()) {
      values_ = other.values_;
    } else {
      values_ = std::move(other.values_);
    }
    return *this;
  }

  [[nodiscard]] T* data() {
    finite_.forget();
    return present(values_.data());
  }
  [[nodiscard]] const T* data() const { return present(values_.data()); }

  /// Returns `examine(data())`, which is cached until the numbers are next handed out for writing.
  [[nodiscard]] bool known_finite(auto examine) const {
    return finite_.recall([&] { return examine(data()); });
  }

 private:
  template <class U>
  U* present(U* data) const {
    if (values_.size() != N) {
      fail("this model was moved from: assign to it before using it");
    }
    return data;
  }

  Buffer<T> values_{N};
  Memo finite_;
};

/// A `Model` with more bytes than this keeps them on the heap.
inline constexpr std::size_t small_model_bytes = std::size_t{16} * 1024;

}  // namespace typenet::inline TYPENET_TARGET::detail
