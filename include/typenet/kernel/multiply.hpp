// y = M x + bias for each row: the tile, on the views that each layout and orientation needs.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/kernel/map.hpp>
#include <typenet/kernel/matrix.hpp>
#include <typenet/kernel/tile.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// A call costs too much beside a shallow tile, or beside the whole of a small product for one row.
template <View Y, class M>
using TilingOf =
    Tiling<M::inputs, (Y::Layout::height > 1 ? M::inputs <= 32 : M::inputs * M::outputs <= 4096)>;

/// One tile of `y`, from its cell (row, output) on.
template <class Tiles, std::size_t Height, std::size_t Width, View Y>
TYPENET_INLINE constexpr void write_tile(Y y, auto bias, std::size_t row, std::size_t output,
                                         auto... terms) {
  using P = typename Y::Pack;
  const auto cell = [=](std::size_t i, std::size_t j) {
    return Y::Layout::across_rows ? typename Y::Cell{row + j * P::lanes, output + i}
                                  : typename Y::Cell{row + i, output + j * P::lanes};
  };
  Tiles::template run<P, Height, Width>(
      [&](std::size_t i, std::size_t j) { return bias[cell(i, j)]; },
      [&](std::size_t i, std::size_t j, P total) { y.put(cell(i, j), total); }, terms...);
}

/// Lanes across rows. Weights are broadcast, so the matrix's orientation only changes their
/// strides.
template <View Y, class T, std::size_t Depth, std::size_t Width, bool Expands, View X>
  requires Y::Layout::across_rows
TYPENET_INLINE constexpr void multiply_rows(Y y, Matrix<T, Depth, Width, Expands> matrix, X x,
                                            auto bias) {
  using Tiles = TilingOf<Y, decltype(matrix)>;
  constexpr std::size_t lanes = Y::Pack::lanes;
  constexpr std::size_t group = Y::Layout::group;
  constexpr std::size_t packs = group / lanes;
  const auto inputs = [x](std::size_t row, std::size_t first) {
    return Grid{x.address(row, first), Size<lanes>{}, Tiles::template size<lanes * X::stride>};
  };
  if constexpr (Expands) {
    matrix.for_each_panel([&]<std::size_t Columns>(T* panel, std::size_t first, Size<Columns>,
                                                   auto stride) {
      for (std::size_t row = 0; row < y.count; row += group) {
        for_each_run<Columns, tile_height(Columns, packs)>(
            [&]<std::size_t Height>(std::size_t column, Size<Height>) {
              write_tile<Tiles, Height, packs>(y, bias, row, first + column,
                                               Term{Grid{panel + column, Size<1>{}, stride},
                                                    inputs(row, 0), Tiles::template size<Depth>});
            });
      }
    });
  } else {
    // The panels before the last are whole, and make one term.
    constexpr std::size_t last = Width % panel_width == 0 && Width > panel_width
                                     ? Width
                                     : (Width - 1) / panel_width * panel_width;
    constexpr std::size_t stride = decltype(matrix)::panels.stride_of(Width - last);
    for (std::size_t row = 0; row < y.count; row += group) {
      for_each_run<Depth, tile_height(Depth, packs)>(
          [&]<std::size_t Height>(std::size_t output, Size<Height>) {
            const auto whole = in_pieces<panel_width>(
                Term{Grid{matrix.data + output * panel_width, Size<panel_width>{}, Size<1>{}},
                     inputs(row, 0), last},
                Depth * panel_width, lanes * panel_width);
            const Term rest{
                Grid{matrix.data + last * Depth + output * stride, Size<stride>{}, Size<1>{}},
                inputs(row, last), Tiles::template size<Width - last>};
            if constexpr (last == 0) {
              write_tile<Tiles, Height, packs>(y, bias, row, output, rest);
            } else if constexpr (last == Width) {
              write_tile<Tiles, Height, packs>(y, bias, row, output, whole);
            } else {
              write_tile<Tiles, Height, packs>(y, bias, row, output, whole, rest);
            }
          });
    }
  }
}

/// Calls f(row, Size<height>) over `count` rows, in runs as tall as are left: Height, 2 or 1.
template <std::size_t Height>
TYPENET_INLINE constexpr void for_each_row_run(std::size_t row, std::size_t count, auto f) {
  for (; row + Height <= count; row += Height) {
    f(row, Size<Height>{});
  }
  if constexpr (Height > 1) {
    for_each_row_run<(Height > 2 ? 2 : 1)>(row, count, f);
  }
}

/// Lanes across features, which are the matrix's own lanes: inputs are broadcast.
template <View Y, class T, std::size_t Depth, std::size_t Width, View X>
  requires(!Y::Layout::across_rows)
TYPENET_INLINE constexpr void multiply_rows(Y y, Matrix<T, Depth, Width, true> matrix, X x,
                                            auto bias) {
  using Tiles = TilingOf<Y, decltype(matrix)>;
  constexpr std::size_t lanes = Y::Pack::lanes;
  matrix.for_each_panel(
      [&]<std::size_t Columns>(T* panel, std::size_t first, Size<Columns>, auto stride) {
        for_each_row_run<Y::Layout::height>(
            0, y.count, [&]<std::size_t Height>(std::size_t row, Size<Height>) {
              const Grid inputs{x.address(row, 0), Tiles::template size<X::stride>, Size<1>{}};
              for_each_run<detail::divide_up(Columns, lanes), std::max(widest_tile, 8 / Height)>(
                  [&]<std::size_t Packs>(std::size_t pack, Size<Packs>) {
                    write_tile<Tiles, Height, Packs>(
                        y, bias, row, first + pack * lanes,
                        Term{inputs, Grid{panel + pack * lanes, stride, Size<lanes>{}},
                             Tiles::template size<Depth>});
                  });
            });
      });
}

/// The dot products of one row with `Count` rows of the matrix, from `output` on, as one pack.
template <std::size_t Count, std::size_t Lanes, class T, std::size_t Depth, std::size_t Width,
          View X>
TYPENET_INLINE constexpr auto dot_products(Matrix<T, Depth, Width, false> matrix,
                                           std::size_t output, X x, std::size_t row) {
  using P = typename X::Pack;
  constexpr Size<P::lanes> lanes;
  Tile<P, Count, 1, ways_for(Count, Width / lanes)> tile{
      [](std::size_t, std::size_t) { return P{0}; }};
  matrix.for_each_panel([&]<std::size_t Columns>(T* panel, std::size_t first, Size<Columns>,
                                                 auto stride) {
    constexpr std::size_t whole = Columns / P::lanes;
    const Grid weights{panel + output * stride, stride, lanes};
    const Grid inputs{x.address(row, first), lanes, Size<0>{}};
    tile.add(dot_term(weights, inputs, Size<whole>{}));
    if constexpr (Columns % P::lanes != 0) {
      const auto last = select(P::first(Columns % P::lanes), P::load(inputs(whole, 0)), 0).array();
      tile.add(dot_term(Grid{weights(0, whole), stride, lanes}, Grid{last.data(), lanes, lanes},
                        Size<1>{}));
    }
  });
  P sums[Count];
  tile.each([&](std::size_t i, std::size_t, P total) { sums[i] = total; });
  return simd::fold<Lanes>(sums, sum);
}

/// Lanes across features, with the matrix's lanes along the inputs: each output is a dot product.
template <View Y, class T, std::size_t Depth, std::size_t Width, View X>
  requires(!Y::Layout::across_rows)
TYPENET_INLINE constexpr void multiply_rows(Y y, Matrix<T, Depth, Width, false> matrix, X x,
                                            auto bias) {
  using P = typename Y::Pack;
  constexpr std::size_t narrower = X::Pack::lanes;
  for_each_run<Depth, P::lanes>([&]<std::size_t Count>(std::size_t output, Size<Count>) {
    for (std::size_t row = 0; row < y.count; ++row) {
      const typename Y::Cell at{row, output};
      if constexpr (P::lanes <= narrower) {
        y.put(at, bias[at] + dot_products<Count, P::lanes>(matrix, output, x, row));
      } else {
        typename Y::Scalar sums[P::lanes]{};
        for_each_run<Count, narrower>([&](std::size_t lane, auto count) {
          dot_products<count(), narrower>(matrix, output + lane, x, row).store(sums + lane);
        });
        y.put(at, bias[at] + P::load(sums));
      }
    }
  });
}

/// y = matrix x + bias. `x` is a `Block`, and each pack of `y` is written once.
template <class Y, class M, View X, class Bias = Constant<0>>
TYPENET_INLINE constexpr void multiply(Y y, M matrix, X x, Bias bias = {}) {
  if constexpr (Wanted<Y>) {
    static_assert(M::inputs == X::features && M::outputs == Y::features);
    multiply_rows(y, matrix, x.read_only(), bias);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::kernel
