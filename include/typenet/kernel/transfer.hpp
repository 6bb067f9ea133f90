// Copies between users' rows and blocks. Nothing outside the users' rows is read or written.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/core/call.hpp>
#include <typenet/core/rows.hpp>
#include <typenet/kernel/block.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// Copies from `user` to `ours` if the user's memory is const, else the other way.
template <class U, class T>
TYPENET_INLINE constexpr void exchange(U& user, T& ours) {
  if constexpr (std::is_const_v<U>) {
    ours = user;
  } else {
    user = ours;
  }
}

/// Loads `Count` packs, calls `rearrange(packs)` and stores them. They go from the addresses
/// `user(i)` to `ours(i)` if the user's memory is const, else the other way.
template <simd::AnyPack P, std::size_t Count>
TYPENET_INLINE void exchange_packs(auto user, auto ours, auto rearrange) {
  constexpr bool inward = std::is_const_v<std::remove_pointer_t<decltype(user(0))>>;
  P packs[Count];
  TYPENET_UNROLL
  for (std::size_t i = 0; i < Count; ++i) {
    packs[i] = P::load(inward ? user(i) : ours(i));
  }
  rearrange(packs);
  TYPENET_UNROLL
  for (std::size_t i = 0; i < Count; ++i) {
    if constexpr (inward) {
      packs[i].store(ours(i));
    } else {
      packs[i].store(user(i));
    }
  }
}

/// Copies the strip at `row` one value at a time. When it fills a block, the lanes past the last
/// row repeat that row. Zeros in those lanes could raise a floating-point exception that no real
/// row does.
template <class U, std::size_t N, View B>
TYPENET_NOINLINE void exchange_values(const RowView<U, N>& rows, const B& block, std::size_t row) {
  using P = typename B::Pack;
  const std::size_t count = std::min(P::lanes, rows.count - std::min(row, rows.count));
  if constexpr (std::is_const_v<U>) {
    for (std::size_t column = 0; column < N && count < P::lanes; ++column) {
      P{rows(rows.count - 1, column)}.store(block.address(row, column));
    }
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    for (std::size_t column = 0; column < N; ++column) {
      exchange(rows(row + lane, column), block.address(row, column)[lane]);
    }
  }
}

template <class U, std::size_t N, View B>
TYPENET_INLINE void exchange_strips(RowView<U, N> rows, B block) {
  using P = typename B::Pack;
  constexpr std::size_t lanes = P::lanes;
  constexpr bool narrow = N < lanes + lanes / 2 && N != lanes;
  const std::size_t whole = rows.count / lanes * lanes;
  std::size_t row = 0;
  if (narrow && rows.contiguous()) {
    if constexpr (narrow) {
      for (; row < whole; row += lanes) {
        exchange_packs<P, N>([&](std::size_t i) { return rows.data + row * N + i * lanes; },
                             [&](std::size_t i) { return block.address(row, i); },
                             [](auto& packs) { simd::deinterleave<!std::is_const_v<U>>(packs); });
      }
    }
  } else if (rows.row_stride == 1) {
    for (; row < whole; row += lanes) {
      for (std::size_t column = 0; column < N; ++column) {
        exchange_packs<P, 1>([&](std::size_t) { return &rows(row, column); },
                             [&](std::size_t) { return block.address(row, column); }, [](auto&) {});
      }
    }
  } else if (rows.column_stride == 1) {
    if constexpr (N >= lanes && !narrow) {
      for (; row < whole; row += lanes) {
        for (std::size_t next = 0; next < N; next += lanes) {
          const std::size_t column = std::min(next, N - lanes);  // The last square overlaps.
          exchange_packs<P, lanes>([&](std::size_t i) { return &rows(row + i, 0) + column; },
                                   [&](std::size_t i) { return block.address(row, column + i); },
                                   [](auto& packs) { transpose(packs); });
        }
      }
    }
  }
  for (; row < round_up(rows.count, B::Layout::group); row += lanes) {
    exchange_values(RowView<U, N>{rows}, B{block}, row);
  }
}

/// Copies `rows` into `block` if `U` is const. Otherwise copies `block` out to `rows`.
template <class U, std::size_t N, View B>
  requires B::Layout::across_rows
TYPENET_INLINE void transfer(RowView<U, N> rows, B block) {
  call<N <= 4>([](auto... views) { exchange_strips(views...); }, rows, block);
}

template <class U, std::size_t N, View B>
  requires(!B::Layout::across_rows)
TYPENET_INLINE constexpr void transfer(RowView<U, N> rows, B block) {
  using P = typename B::Pack;
  constexpr bool pads = std::is_const_v<U> && B::stride % P::lanes == 0;
  for (std::size_t row = 0; row < rows.count; ++row) {
    auto* const ours = block.address(row, 0);
    if (rows.column_stride != 1) {
      if constexpr (pads) {
        P{0}.store(ours + (N - 1) / P::lanes * P::lanes);
      }
      for (std::size_t column = 0; column < N; ++column) {
        exchange(rows(row, column), ours[column]);
      }
    } else if constexpr (pads) {
      for_each_run<N, P::lanes>([&](std::size_t column, auto length) {
        P::template load_first<length()>(&rows(row, column)).store(ours + column);
      });
    } else if constexpr (std::is_const_v<U>) {
      std::copy_n(&rows(row, 0), N, ours);
    } else {
      std::copy_n(ours, N, &rows(row, 0));
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
