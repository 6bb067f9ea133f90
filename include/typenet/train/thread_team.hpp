#pragma once

#include <cstddef>

#include <typenet/core/team.hpp>
#include <typenet/core/threads.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Each thread sums a slice of the values, in the order of ranks, so that results repeat exactly.
template <class T>
class ThreadTeam final : public protocol::Team<T> {
 public:
  /// `board` is an array that the threads share, with one pointer for each. A thread stores the
  /// address of its values there, so that the others can read them.
  ThreadTeam(Member member, T** board, std::size_t first, std::size_t all)
      : protocol::Team<T>{first, all}, member_{member}, board_{board} {}

  void sum(T* values, std::size_t count) const override {
    sum_slice(values, count, member_.size);
    member_.barrier->wait();
  }

  /// Sums this thread's slice of every thread's values, and writes the result into the arrays of
  /// the first `receivers` threads. It returns without waiting for the other slices.
  void sum_slice(T* values, std::size_t count, std::size_t receivers) const {
    using P = simd::Pack<T>;
    board_[member_.rank] = values;
    member_.barrier->wait();
    const auto [first, length] = member_.slice(count, line);
    for (std::size_t i = first; i < first + length; i += P::lanes) {
      P total = P::load(board_[0] + i);
      for (std::size_t rank = 1; rank < member_.size; ++rank) {
        total = total + P::load(board_[rank] + i);
      }
      for (std::size_t rank = 0; rank < receivers; ++rank) {
        total.store(board_[rank] + i);
      }
    }
  }

 private:
  Member member_;
  T** board_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
