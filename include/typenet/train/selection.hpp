#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <typenet/core/buffer.hpp>
#include <typenet/core/rows.hpp>
#include <typenet/core/sizes.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// `gather` reads ahead to prefetch, so an `order` array needs this many extra entries at its end.
/// Each must be a valid row index.
inline constexpr std::size_t look_ahead = 64;

/// Copies the rows order[0], order[1], ... and fetches later ones into the cache meanwhile.
template <class T, std::size_t N>
TYPENET_NOINLINE void gather(const RowView<const T, N>& rows, const std::uint32_t* order, T* to,
                             std::size_t count) {
  const RowView<const T, N> from = rows;
  constexpr std::size_t ahead = divide_up(look_ahead, divide_up(N * sizeof(T), cache_line));
  for (std::size_t i = 0; i < count; ++i) {
    if (from.column_stride == 1) {
      const T* const later = &from(order[i + ahead], 0);
      for (std::size_t column = 0; column < N - 1; column += cache_line / sizeof(T)) {
        TYPENET_PREFETCH(later + column);
      }
      TYPENET_PREFETCH(later + N - 1);
      std::memcpy(to + i * N, &from(order[i], 0), N * sizeof(T));
    } else {
      for (std::size_t column = 0; column < N; ++column) {
        to[i * N + column] = from(order[i], column);
      }
    }
  }
}

/// `count` rows of a `Batch`: those with the indices order[first], order[first + 1] and so on. If
/// `order` is null, they are the rows first, first + 1 and so on.
template <class Batch>
struct Selection {
  const Batch& all;
  std::size_t count = all.count();
  std::size_t first = 0;
  const std::uint32_t* order = nullptr;

  [[nodiscard]] TYPENET_INLINE Selection part(std::size_t from, std::size_t length) const {
    return {all, length, first + from, order};
  }

  [[nodiscard]] TYPENET_INLINE std::size_t label(std::size_t row) const {
    return static_cast<std::size_t>(
        all.labels[order == nullptr ? first + row : order[first + row]]);
  }

  /// The selected rows of `rows`, which is the batch's inputs, targets or weights. They are viewed
  /// in place if there is no `order`, and otherwise copied into `room`.
  template <class T, std::size_t N>
  TYPENET_INLINE RowView<const T, N> fetch(const RowView<const T, N>& rows, T* room) const {
    if (order == nullptr) {
      return rows.part(first, count);
    }
    gather(rows, order + first, room, count);
    return {room, count};
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
