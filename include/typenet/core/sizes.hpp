// Arithmetic on sizes, and the padding that every target shares.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <std::size_t N>
using Size = std::integral_constant<std::size_t, N>;

TYPENET_INLINE constexpr std::size_t divide_up(std::size_t n, std::size_t unit) {
  return (n + unit - 1) / unit;
}

TYPENET_INLINE constexpr std::size_t round_up(std::size_t n, std::size_t unit) {
  return divide_up(n, unit) * unit;
}

/// `std::bit_width`, whose result has another type in each standard library.
constexpr std::size_t bit_count(std::size_t n) {
  return static_cast<std::size_t>(std::bit_width(n));
}

/// The lanes of the widest pack on any target.
inline constexpr std::size_t line = 16;

/// The room that a row of `n` values takes with its padding: 4, 8 or a multiple of 16. That is a
/// whole number of packs on every target, since short rows use narrow packs.
constexpr std::size_t padded(std::size_t n) { return n <= 4 ? 4 : n <= 8 ? 8 : round_up(n, line); }

/// Cuts 0..Total into runs of `Step` and a shorter last one, and calls `f(first, Size<length>{})`.
template <std::size_t Total, std::size_t Step>
TYPENET_INLINE constexpr void for_each_run(auto f) {
  constexpr std::size_t whole = Total / Step * Step;
  if constexpr (whole == Step) {
    f(std::size_t{0}, Size<Step>{});
  } else if constexpr (whole > 0) {
    TYPENET_UNROLL_BY(1)
    for (std::size_t first = 0; first < whole; first += Step) {
      f(first, Size<Step>{});
    }
  }
  if constexpr (whole < Total) {
    f(whole, Size<Total - whole>{});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
