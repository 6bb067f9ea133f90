// A trainer's workspace, and the passes that take a batch through it a chunk at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <typenet/core/buffer.hpp>
#include <typenet/model/layout.hpp>
#include <typenet/model/program.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Room for the graph `G` with its tape, and for `Spare` more values a row.
template <class G, class T, std::size_t Spare>
class Workspace {
  static constexpr std::size_t tape =
      std::max(Program<typename G::Whole>::tape, Program<typename G::BeforeLast>::tape);
  using Choice = Layouts<G, T, Spare + tape>;
  static constexpr bool whole_batch = G::Whole::whole_batch;

 public:
  Workspace() { grow(chunk); }

  /// Only a network that needs its whole batch at once has more room to make.
  void reserve(std::size_t rows) {
    if (whole_batch && rows > capacity_) {
      if (rows > std::size_t(-1) / 2 / sizeof(T) / (Spare + tape)) {
        fail("there can be no room for a batch of %zu rows", rows);
      }
      grow(round_up(rows, Choice::Many::group));
    }
  }

  static void expect_trainable(std::size_t rows) {
    expect_some(rows);
    if (whole_batch && rows == 1) {
      fail("BatchNorm cannot train on a batch of one row");
    }
  }

  /// Calls `f(pass, spare, first, count)` for each chunk of `rows` rows. `pass` is for a `Program`,
  /// and `spare` is the same with its workspace at the spare values.
  template <protocol::Mode Mode>
  TYPENET_INLINE void each_chunk(const T* weights, T* gradients, std::uint64_t key,
                                 std::size_t rows, auto f) {
    const auto run = [&]<class Layout>(Layout) {
      // Few rows lie close together, so that they stay in the cache.
      const std::size_t capacity =
          whole_batch || rows < chunk ? std::min(capacity_, round_up(rows, Layout::group)) : chunk;
      for (std::size_t first = 0; first < rows; first += capacity) {
        const protocol::Pass<Layout, Mode> spare{weights, values_.data(), capacity, gradients,
                                                 key,     first};
        f(spare.part(0, 0, Spare), spare, first, std::min(capacity, rows - first));
      }
    };
    if constexpr (Mode == protocol::Mode::training) {
      expect_trainable(rows);
      reserve(rows);
      // A second copy of all the code pays only if it saves most of a group's work.
      if constexpr (Choice::few >= Choice::Many::group / 4 && Choice::across_rows) {
        if (rows <= Choice::few) {
          return run(typename Choice::OneRow{});
        }
      }
    }
    run(typename Choice::Many{});
  }

 private:
  static constexpr std::size_t chunk = Choice::chunk(64);

  void grow(std::size_t rows) {
    values_ = Buffer<T>{(Spare + tape) * rows};
    capacity_ = rows;
  }

  Buffer<T> values_;
  std::size_t capacity_ = 0;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
