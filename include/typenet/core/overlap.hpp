// Whether rows that are read and rows that are written share memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <typenet/core/rows.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// A view as `runs` runs of `length` bytes, `period` bytes apart, that cover all its values.
struct Runs {
  std::uintptr_t begin;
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
    length = (by_row ? (N - 1) * across : (view.count - 1) * down) + sizeof(T);
    period = by_row ? down : across;
    runs = by_row ? view.count : N;
  }

  [[nodiscard]] TYPENET_INLINE std::uintptr_t end() const {
    return begin + (runs - 1) * period + length;
  }
};

/// Views may interleave, as columns of one table do, so long as no run of one meets the other's.
TYPENET_COLD inline bool runs_meet(Runs a, Runs b) {
  while (a.runs > 0 && b.runs > 0) {
    if (a.begin < b.begin + b.length && b.begin < a.begin + a.length) {
      return true;
    }
    Runs& earlier = a.begin < b.begin ? a : b;
    earlier.begin += earlier.period;
    --earlier.runs;
  }
  return false;
}

/// Checks that `written` has room for one row per row of `read`, and is apart from it.
template <class T, std::size_t N, class U, std::size_t M>
TYPENET_INLINE void expect_apart(RowView<T, N> read, RowView<U, M> written, const char* what) {
  expect_rows(read.count, written.count, what);
  if (read.count == 0) {
    return;
  }
  const Runs a{read};
  const Runs b{written};
  if (a.begin < b.end() && b.begin < a.end() && runs_meet(a, b)) {
    fail("the %s overlap the rows that they are computed from", what);
  }
  if ((b.runs > 1 && b.period < b.length) || (written.row_stride == 0 && written.count > 1) ||
      (written.column_stride == 0 && M > 1)) {
    fail("the %s overlap each other: their strides are %td and %td", what, written.row_stride,
         written.column_stride);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
