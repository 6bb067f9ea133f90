// y = M x + bias, skipping the inputs that are zero, as half or more are after ReLU.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <typenet/kernel/epilogue.hpp>
#include <typenet/kernel/matrix.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// A matrix, and whether its numbers are known to be finite. Only then may zeros be skipped, since
/// zero times infinity is NaN.
template <class M>
struct CheckedMatrix : M {
  bool known_finite;
};

/// The inputs that are not zero are listed in 64-bit words, with one bit for each input. The
/// weights that one tile needs for so many inputs fit in the first-level cache.
inline constexpr std::size_t word = 64;

/// A *span* is the columns of a matrix that are taken together. It is at least a panel, and wide
/// enough that a tile one row high has enough sums to hide their latency.
constexpr std::size_t sparse_span(std::size_t lanes) {
  return std::max(simd::sums_in_flight * lanes, panel_width);
}

/// How many of a matrix's columns, from the first on, are worth computing with zeros skipped. A
/// last span that is at most half full gains nothing, so it is left to the ordinary tile.
constexpr std::size_t sparse_columns(std::size_t inputs, std::size_t outputs, std::size_t lanes) {
  if (lanes == 1 || !along_outputs(outputs, inputs) || inputs <= threshold::shallow_depth ||
      inputs * outputs <= threshold::small_product) {
    return 0;
  }
  const std::size_t rest = outputs % sparse_span(lanes);
  return rest > sparse_span(lanes) / 2 ? outputs : outputs - rest;
}

/// Calls f(index, bits) for each word of a row, with a bit set for each value that is not zero.
template <View X>
TYPENET_INLINE void for_each_word(X x, std::size_t row, auto f) {
  using P = typename X::Pack;
  for_each_run<X::features, word>([&]<std::size_t Length>(std::size_t first, Size<Length>) {
    std::uint64_t bits = 0;
    TYPENET_UNROLL
    for (std::size_t i = 0; i + P::lanes <= Length; i += P::lanes) {
      bits |= lane_bits(P::load(x.address(row, first + i)) != 0) << i;
    }
    if constexpr (constexpr std::size_t rest = Length % P::lanes; rest != 0) {
      const P last = P::template load_first<rest>(x.address(row, first + Length - rest));
      bits |= lane_bits(last != 0) << (Length - rest);
    }
    f(first / word, bits);
  });
}

TYPENET_INLINE std::size_t count_of(std::uint64_t bits) {
  return static_cast<std::size_t>(std::popcount(bits));
}

/// Whether a sample of the rows shows enough zeros to skip.
template <View X>
TYPENET_INLINE bool sparse_enough(X x) {
  constexpr std::size_t samples = X::Layout::height == 1 ? 1 : threshold::sampled_rows;
  std::size_t others = 0;
  TYPENET_UNROLL_BY(1)
  for (std::size_t i = 0; i < samples; ++i) {
    for_each_word(x, i * x.count / samples,
                  [&](std::size_t, std::uint64_t bits) { others += count_of(bits); });
  }
  return threshold::sparse_enough(others, samples * X::features);
}

/// Like `store_tile`, row by row. Row i of `out` sums only the k whose bits are set in chosen[i].
template <simd::AnyPack P, std::size_t Width>
TYPENET_NOINLINE void store_rows(auto out, bool add, auto squares, auto a, auto b,
                                 std::span<const std::uint64_t> chosen) {
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    sum_tile<P, 1, Width, 1>(out.from(row, 0), add, squares,
                             Chosen{a.from(row, 0), b, chosen[row]});
  }
}

/// A span as a tile's operand. The span begins at column `first` and is `Columns` wide. The operand
/// begins `column` columns into it, which must be 0 if the span is wider than a panel.
template <std::size_t Columns, std::size_t Lanes>
TYPENET_INLINE auto span_of(auto matrix, std::size_t first, std::size_t column) {
  if constexpr (Columns <= panel_width) {
    return matrix.template panel<Columns>(first).template grid<Lanes>(Size<0>{}, column);
  } else {
    return side_by_side<panel_width / Lanes>(
        span_of<panel_width, Lanes>(matrix, first, 0),
        span_of<Columns - panel_width, Lanes>(matrix, first + panel_width, 0));
  }
}

/// Cuts the first `Columns` columns of a matrix into pieces as wide as a tile. For each it calls
/// f(grid, its first column, Size<its width in packs>).
template <std::size_t Columns, std::size_t Lanes>
TYPENET_INLINE void for_each_span(auto matrix, auto f) {
  for_each_run<Columns, sparse_span(Lanes)>([&]<std::size_t Span>(std::size_t first, Size<Span>) {
    for_each_run<divide_up(Span, Lanes), simd::sums_in_flight>(
        [&](std::size_t pack, auto packs) TYPENET_FLATTEN {
          f(span_of<Span, Lanes>(matrix, first, pack * Lanes), first + pack * Lanes, packs);
        });
  });
}

/// Computes the first `Columns` outputs of y = matrix x + bias, for `AcrossFeatures` blocks. It
/// takes the same 64 inputs of many rows in turn, so that their weights are fetched only once.
template <std::size_t Columns, View Y, class M, View X>
TYPENET_INLINE void multiply_sparse(Y y, M matrix, X x, auto bias) {
  using P = typename Y::Pack;
  constexpr std::size_t words = divide_up(M::depth, word);
  constexpr std::size_t most =
      Y::Layout::height == 1 ? 1
                             : std::clamp<std::size_t>(threshold::sparse_words / words, 1,
                                                       threshold::sparse_tiles * Y::Layout::height);
  std::uint64_t chosen[words][most];
  LocalGrid<P, most, simd::sums_in_flight> room;
  const auto sums = room.grid();

  for (std::size_t top = 0; top < y.count; top += most) {
    const std::size_t count = std::min(most, y.count - top);
    for (std::size_t row = 0; row < count; ++row) {
      for_each_word(x, top + row,
                    [&](std::size_t i, std::uint64_t bits) { chosen[i][row] = bits; });
    }
    for_each_span<Columns, P::lanes>(
        matrix, [&]<std::size_t Packs>(auto weights, std::size_t output, Size<Packs>) {
          TYPENET_UNROLL_BY(1)
          for (std::size_t i = 0; i < words; ++i) {
            const Grid inputs{x.read_only().address(top, i * word), X::stride, Size<1>{}};
            store_rows<P, Packs>(sums, i > 0, nullptr, inputs, weights.from(i * word, 0),
                                 {chosen[i], count});
          }
          write_sums<Packs>(y, bias, {top, output}, sums, count);
        });
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
