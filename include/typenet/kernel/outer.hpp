// The sum over rows of outer products: a matrix's gradient.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include <typenet/core/buffer.hpp>
#include <typenet/kernel/map.hpp>
#include <typenet/kernel/matrix.hpp>
#include <typenet/kernel/tile.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// panel(d, w) += the sum over `count` rows of deep(first + r, d) * wide[r * WideStride + w].
template <simd::AnyPack P, std::size_t Columns, std::size_t Stride, std::size_t WideStride,
          View Deep, class T>
TYPENET_INLINE void add_to_panel(T* panel, Deep deep, std::size_t first, const T* wide,
                                 std::size_t count) {
  constexpr std::size_t strip = Deep::Layout::strip;
  for_each_run<detail::divide_up(Columns, P::lanes), widest_tile>(
      [&]<std::size_t Width>(std::size_t pack, Size<Width>) {
        const std::size_t column = pack * P::lanes;
        for_each_run<Deep::features, tile_height(Deep::features, Width)>(
            [&](std::size_t d, auto height) {
              T* const corner = panel + d * Stride + column;
              Tile<P, height(), Width> tile{Loads<P, Stride, P::lanes>{corner}};
              using Wide = Loads<P, WideStride, P::lanes>;
              if constexpr (Deep::Layout::across_rows) {
                for (std::size_t row = 0; row < count; row += strip) {
                  tile.add_product(Broadcasts<P, strip, 1>{deep.address(first + row, d)},
                                   Wide{wide + row * WideStride + column},
                                   std::min(strip, count - row));
                }
              } else {
                tile.add_product(Broadcasts<P, 1, Deep::stride>{deep.address(first, d)},
                                 Wide{wide + column}, count);
              }
              tile.each([&](std::size_t i, std::size_t j, P sum) {
                if (Columns % P::lanes != 0 && j + 1 == Width) {
                  sum = select(P::first(Columns - column - j * P::lanes), sum, 0);
                }
                sum.store(corner + i * Stride + j * P::lanes);
              });
            });
      });
}

/// Copies `Columns` features of a strip, from `first` on, to rows that are `Stride` apart.
template <simd::AnyPack Narrow, std::size_t Columns, std::size_t Stride, View Wide>
TYPENET_INLINE void strip_to_rows(typename Wide::Scalar* rows, Wide wide, std::size_t row,
                                  std::size_t first) {
  using P = typename Wide::Pack;
  for_each_run<Columns, P::lanes>([&](std::size_t column, auto length) {
    P square[P::lanes];
    TYPENET_UNROLL
    for (std::size_t i = 0; i < P::lanes; ++i) {
      square[i] = i < length() ? wide[{row, first + column + i}] : 0;
    }
    transpose(square);
    TYPENET_UNROLL
    for (std::size_t i = 0; i < P::lanes; ++i) {
      simd::narrow<Narrow::lanes>(square[i]).store(rows + i * Stride + column);
    }
  });
}

/// With lanes across rows, whether to sum along them and fold, and not to transpose for the tile.
/// The costs are of vector operations on 64 rows.
consteval bool folding_is_quicker(Panels panels, std::size_t lanes) {
  const std::size_t folded = panels.depth * panels.width * (64 / lanes * 3 / 2 + 3);
  const std::size_t tiled =
      64 * detail::divide_up(panels.width, lanes) * (panels.depth + std::bit_width(lanes));
  return panels.width <= panel_width && folded < tiled;
}

/// matrix(d, w) += the sum over rows of deep(r, d) * wide(r, w).
template <class T, std::size_t Depth, std::size_t Width, bool Expands, View Deep, View Wide>
TYPENET_NOINLINE void add_to_matrix(Matrix<T, Depth, Width, Expands> matrix, Deep deep, Wide wide) {
  using Layout = typename Wide::Layout;
  using P = typename Vector<T, Width, Layout::lanes>::Pack;
  matrix.for_each_panel([&]<std::size_t Columns, std::size_t Stride>(T* panel, std::size_t first,
                                                                     Size<Columns>, Size<Stride>) {
    if constexpr (!Layout::across_rows) {
      add_to_panel<P, Columns, Stride, Wide::stride>(panel, deep, 0, wide.address(0, first),
                                                     wide.count);
    } else if constexpr (folding_is_quicker({Depth, Width}, Layout::lanes)) {
      for (std::size_t d = 0; d < Depth; ++d) {
        // The same feature of `deep` beside every feature of `wide`.
        const struct {
          Deep block;
          std::size_t feature;
          auto operator[](typename Wide::Cell at) const { return block[{at.row, feature}]; }
        } factor{deep, d};
        add_rows(Vector<T, Width, Layout::lanes>{panel + d * Stride}, product, wide, factor);
      }
    } else {
      constexpr std::size_t most = 64;
      alignas(detail::cache_line) T rows[most * Stride];
      for (std::size_t row = 0; row < wide.count; row += most) {
        const std::size_t count = std::min(most, wide.count - row);
        for (std::size_t r = 0; r < count; r += Layout::strip) {
          strip_to_rows<P, Columns, Stride>(rows + r * Stride, wide, row + r, first);
        }
        add_to_panel<P, Columns, Stride, Stride>(panel, deep, row, rows, count);
      }
    }
  });
}

/// gradient(o, i) += the sum over rows of dy(r, o) * x(r, i). Both are `Block`s.
template <class T, std::size_t Depth, std::size_t Width, bool Expands>
TYPENET_INLINE void add_outer(Matrix<T, Depth, Width, Expands> gradient, View auto dy,
                              View auto x) {
  if constexpr (Expands) {
    add_to_matrix(gradient, x.read_only(), dy.read_only());
  } else {
    add_to_matrix(gradient, dy.read_only(), x.read_only());
  }
}

TYPENET_INLINE void add_outer(Discard /*gradient*/, View auto /*dy*/, View auto /*x*/) {}

}  // namespace typenet::inline TYPENET_TARGET::kernel
