// Whether rows that are read and rows that are written share memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <typenet/core/rows.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The memory of a view, as evenly spaced *runs*, which are either its rows or its columns. The
/// runs begin `period` bytes apart. Each is `length` bytes long, and has a value every `step`
/// bytes.
struct Runs {
  std::uintptr_t begin;
  std::size_t step;
  std::size_t length;
  std::size_t period;
  std::size_t runs;

  template <class T, std::size_t N>
  TYPENET_INLINE explicit Runs(RowView<T, N> view)
      : begin{reinterpret_cast<std::uintptr_t>(
            &view(view.row_stride < 0 ? view.count - 1 : 0, view.column_stride < 0 ? N - 1 : 0))} {
    const auto down = static_cast<std::size_t>(std::abs(view.row_stride)) * sizeof(T);
    const auto across = static_cast<std::size_t>(std::abs(view.column_stride)) * sizeof(T);
    const bool by_row = N == 1 || (view.count > 1 && down >= across);
    step = std::max(by_row ? across : down, sizeof(T));
    length = (by_row ? (N - 1) * across : (view.count - 1) * down) + sizeof(T);
    period = by_row ? down : across;
    runs = by_row ? view.count : N;
  }

  [[nodiscard]] TYPENET_INLINE std::uintptr_t end() const {
    return begin + (runs - 1) * period + length;
  }

  /// Whether one of the view's values begins at `address`. The runs must not overlap each other.
  [[nodiscard]] bool holds(std::uintptr_t address) const {
    if (address < begin || address >= end()) {
      return false;
    }
    const std::size_t within = runs > 1 ? (address - begin) % period : address - begin;
    return within < length && within % step == 0;
  }
};

/// Whether two views have a value in common. They may interleave without having one, as two columns
/// of a table do. The runs of `b` must not overlap each other.
TYPENET_COLD inline bool share_a_value(Runs a, Runs b) {
  // If the periods are equal, all runs of `a` that lie between the two ends of `b` line up with it
  // in the same way. So only the first of those needs to be checked.
  bool spoken_for = false;
  for (; a.runs > 0; --a.runs, a.begin += a.period) {
    const bool typical =
        a.period == b.period && a.begin >= b.begin && a.begin + a.length <= b.end();
    for (std::size_t at = 0; at < a.length && !(typical && spoken_for); at += a.step) {
      if (b.holds(a.begin + at)) {
        return true;
      }
    }
    spoken_for = spoken_for || typical;
  }
  return false;
}

/// Fails unless `written` has as many rows as `read`, and overlaps neither `read` nor itself.
template <class T, std::size_t N, std::size_t M>
TYPENET_INLINE void expect_apart(RowView<const T, N> read, RowView<T, M> written,
                                 const char* what) {
  expect_rows(read.count, written.count, what);
  if (read.count == 0) {
    return;
  }
  const Runs a{read};
  const Runs b{written};
  if ((b.runs > 1 && b.period < b.length) || (written.row_stride == 0 && written.count > 1) ||
      (written.column_stride == 0 && M > 1)) {
    fail("the %s overlap each other: their strides are %td and %td", what, written.row_stride,
         written.column_stride);
  }
  if (a.begin < b.end() && b.begin < a.end() && share_a_value(a, b)) {
    fail("the %s overlap the rows that they are computed from", what);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
