// A matrix's gradient, which is a sum over rows of outer products.
//
// Its factors are two blocks: the layer's input, and the gradient of its output. Here `deep` is the
// one with a feature for each stored row of the matrix, and `wide` the one with a feature for each
// column. Which is which depends on the matrix's orientation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <typenet/kernel/map.hpp>
#include <typenet/kernel/matrix.hpp>
#include <typenet/kernel/sparse.hpp>
#include <typenet/kernel/tile.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// Sets panel(d, w) to the sum over r < count of deep(first + r, d) * wide(r, w), or with `add`
/// adds that sum to it. `squares` is as in `sum_tile`.
template <simd::AnyPack P, std::size_t Columns, View Deep>
TYPENET_INLINE void add_to_panel(auto panel, bool add, auto squares, Deep deep, std::size_t first,
                                 auto wide, std::size_t count) {
  constexpr std::size_t strip = Deep::Layout::strip;
  for_each_run<divide_up(Columns, P::lanes), widest_tile>(
      [&]<std::size_t Width>(std::size_t pack, Size<Width>) {
        const auto b = wide.from(0, pack);
        for_each_run<Deep::features, tile_height(Deep::features, Width)>(
            [&]<std::size_t Height>(std::size_t d, Size<Height>) {
              const auto out = panel.from(d, pack);
              if constexpr (Deep::Layout::across_rows) {
                const Grid a{deep.address(first, d), Size<strip>{}, Size<1>{}};
                store_tile<P, Height, Width>(
                    out, add, squares,
                    in_pieces<strip>(Term{a, b, count}, strip * Deep::stride, strip * wide.down));
              } else {
                store_tile<P, Height, Width>(
                    out, add, squares,
                    Term{Grid{deep.address(first, d), Size<1>{}, Deep::stride}, b, count});
              }
            });
      });
}

/// Transposes up to `Lanes` packs, and writes them as `P::lanes` rows of `Lanes` values, `stride`
/// apart. If `count` is less than `Lanes`, only that many are read, and the other columns are zero.
template <simd::AnyPack P, std::size_t Lanes, class T>
TYPENET_NOINLINE void packs_to_rows(T* rows, std::size_t stride, const T* packs,
                                    std::size_t count) {
  P square[P::lanes];
  TYPENET_UNROLL
  for (std::size_t i = 0; i < P::lanes; ++i) {
    square[i] = i < count && i < Lanes ? P::load(packs + i * P::lanes) : 0;
  }
  transpose(square);
  TYPENET_UNROLL
  for (std::size_t i = 0; i < P::lanes; ++i) {
    simd::narrow<Lanes>(square[i]).store(rows + i * stride);
  }
}

/// Copies `count` rows and `columns` features of an `AcrossRows` block, from cell `at` on, to the
/// grid `rows`, in which each pack `P` holds features of one row.
template <simd::AnyPack P, View B>
TYPENET_INLINE void transpose_block(auto rows, B block, typename B::Cell at, std::size_t count,
                                    std::size_t columns) {
  for (std::size_t row = 0; row < count; row += B::Layout::strip) {
    for (std::size_t column = 0; column < columns; column += P::lanes) {
      packs_to_rows<typename B::Pack, P::lanes>(rows(row, column / P::lanes), rows.down,
                                                block.address(at.row + row, at.feature + column),
                                                columns - column);
    }
  }
}

/// Does the work of `add_to_matrix` for the first `Columns` columns, skipping the zeros of `deep`.
/// The blocks must be `AcrossRows`. It returns false and does nothing if a sample of `deep` has too
/// few zeros, or if `wide` holds an infinity or a NaN, whose product with zero must not be skipped.
template <std::size_t Columns, simd::AnyPack P, View Deep>
TYPENET_INLINE bool add_sparse(auto matrix, bool add, auto squares, Deep deep, View auto wide) {
  using T = typename P::Scalar;
  const auto bits_of = [&](std::size_t top, std::size_t feature) {
    const std::size_t count = std::min(word, deep.count - top);
    std::uint64_t bits = 0;
    for (std::size_t row = 0; row < count; row += P::lanes) {
      bits |= lane_bits(deep[{top + row, feature}] != 0) << row;
    }
    return bits & (UINT64_MAX >> (word - count));
  };
  constexpr std::size_t samples = threshold::sampled_features;
  std::size_t others = 0;
  for (std::size_t i = 0; i < samples && deep.count > 0; ++i) {
    others += count_of(bits_of(0, i * Deep::features / samples));
  }
  if (deep.count == 0 || !threshold::sparse_enough(others, samples * std::min(word, deep.count))) {
    return false;
  }
  for (std::size_t row = 0; row < wide.count; row += P::lanes) {
    if (!simd::all_finite<P>(wide.address(row, 0), P::lanes * wide.features)) {
      return false;
    }
  }

  std::uint64_t chosen[Deep::features];
  LocalGrid<P, word, simd::sums_in_flight> room;
  const auto rows = room.grid();
  for (std::size_t top = 0; top < deep.count; top += word) {
    for (std::size_t feature = 0; feature < Deep::features; ++feature) {
      chosen[feature] = bits_of(top, feature);
    }
    for_each_span<Columns, P::lanes>(matrix, [&](auto out, std::size_t column, auto packs) {
      transpose_block<P>(rows, wide, {top, column}, std::min(word, deep.count - top),
                         std::min(packs * P::lanes, Columns - column));
      store_rows<P, packs()>(out, add || top > 0, squares,
                             Strips<T, P::lanes>{deep.address(top, 0), P::lanes * Deep::stride},
                             rows, chosen);
    });
  }
  return true;
}

/// With `AcrossRows` blocks there are two ways to compute the gradient. One multiplies packs as
/// they lie, and adds up the lanes for each weight. The other transposes `wide` and uses the tile.
/// This says whether the first is quicker, by counting the vector operations that each needs for 64
/// rows.
consteval bool folding_is_quicker(Panels panels, std::size_t lanes) {
  const std::size_t folded = panels.depth * panels.width * (64 / lanes * 3 / 2 + 3);
  const std::size_t tiled = 64 * divide_up(panels.width, lanes) * (panels.depth + bit_count(lanes));
  return panels.width <= panel_width && folded < tiled;
}

/// An operand that gives the same feature of `block`, whichever feature is asked for.
template <View B>
struct Column {
  B block;
  std::size_t feature;

  TYPENET_INLINE auto operator[](auto at) const { return block[{at.row, feature}]; }
};

/// Sets matrix(d, w) to the sum over rows r of deep(r, d) * wide(r, w), or with `add` adds that sum
/// to it. Returns false if the matrix is large and the result may not be moderate. Checking a large
/// matrix here saves a later pass over its memory.
template <class T, std::size_t Depth, std::size_t Width, bool Expands, View Deep, View Wide>
TYPENET_INLINE bool add_to_matrix(Matrix<T, Depth, Width, Expands> matrix, bool add, Deep deep,
                                  Wide wide) {
  using Layout = typename Wide::Layout;
  using Row = Vector<T, Width, Layout::lanes>;
  using P = typename Row::Pack;
  constexpr Size<P::lanes> lanes;
  constexpr bool large = is_large(Panels{Depth, Width}.extent());
  P total = 0;
  const auto squares = [&] {
    if constexpr (large) {
      return &total;
    } else {
      return nullptr;
    }
  }();
  std::size_t done = 0;
  if constexpr (constexpr std::size_t sparse = sparse_columns(Depth, Width, P::lanes);
                sparse > 0 && Expands && Layout::across_rows && Depth <= threshold::sparse_words) {
    done = add_sparse<sparse, P>(matrix, add, squares, deep, wide) ? sparse : 0;
  }
  matrix.for_each_panel(
      [&]<std::size_t Columns, std::size_t Stride>(Panel<T, Columns, Stride, NumberFormat{}> part) {
        const auto [data, first] = part;
        if (first < done) {
          return;
        }
        const auto panel = part.template grid<P::lanes>(Size<0>{}, 0);
        if constexpr (!Layout::across_rows) {
          add_to_panel<P, Columns>(panel, add, squares, deep, 0,
                                   Grid{wide.address(0, first), Wide::stride, lanes}, wide.count);
          // The padding of `wide` may hold anything, but a matrix's is zero.
          for (std::size_t d = 0; Columns % P::lanes != 0 && d < Depth; ++d) {
            T* const last = panel(d, Columns / P::lanes);
            select(P::first(Columns % P::lanes), P::load(last), 0).store(last);
          }
        } else if constexpr (folding_is_quicker({Depth, Width}, Layout::lanes)) {
          if (!add) {
            std::fill_n(data, Depth * Stride, 0);
          }
          for (std::size_t d = 0; d < Depth; ++d) {
            add_rows(Row{panel(d, 0)}, product, wide, Column<Deep>{deep, d});
            for (std::size_t pack = 0; large && pack * P::lanes < Columns; ++pack) {
              total = total + square(P::load(panel(d, pack)));
            }
          }
        } else {
          constexpr std::size_t most = threshold::transposed_rows;
          LocalGrid<P, most, Stride / P::lanes> room;
          const auto rows = room.grid();
          for (std::size_t row = 0; row < wide.count; row += most) {
            const std::size_t count = std::min(most, wide.count - row);
            transpose_block<P>(rows, wide, {row, first}, count, Columns);
            add_to_panel<P, Columns>(panel, add || row > 0, squares, deep, row, rows, count);
          }
        }
      });
  return !large || simd::all_below<P, 2 * moderate_exponent>(total.array().data(), P::lanes);
}

/// gradient(o, i) += the sum over rows of dy(r, o) * x(r, i). Both are `Block`s. A `backward` calls
/// this exactly once for each matrix.
template <class T, std::size_t Depth, std::size_t Width, bool Expands>
TYPENET_INLINE void add_outer(MatrixGradient<Matrix<T, Depth, Width, Expands>> gradient,
                              View auto dy, View auto x) {
  bool moderate = false;
  if constexpr (Expands) {
    moderate = add_to_matrix(gradient.matrix, !gradient.stale, x.read_only(), dy.read_only());
  } else {
    moderate = add_to_matrix(gradient.matrix, !gradient.stale, dy.read_only(), x.read_only());
  }
  if (!moderate) {
    gradient.doubt();
  }
}

TYPENET_INLINE void add_outer(Discard /*gradient*/, View auto /*dy*/, View auto /*x*/) {}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
