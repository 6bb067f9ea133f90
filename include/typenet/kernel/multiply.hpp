// y = M x + bias for each row: the tile, on the views that each layout and orientation needs.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/kernel/map.hpp>
#include <typenet/kernel/matrix.hpp>
#include <typenet/kernel/tile.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// Lanes across rows: `Height` outputs of one group of rows. `add_weights(tile)` does the sums.
template <std::size_t Height, View Y>
TYPENET_INLINE constexpr void finish_group(Y y, auto bias, std::size_t row, std::size_t output,
                                           auto add_weights) {
  using P = typename Y::Pack;
  const auto cell = [=](std::size_t i, std::size_t j) {
    return typename Y::Cell{row + j * P::lanes, output + i};
  };
  Tile<P, Height, Y::Layout::group / P::lanes> tile{
      [&](std::size_t i, std::size_t j) { return bias[cell(i, j)]; }};
  add_weights(tile);
  tile.each([&](std::size_t i, std::size_t j, P sum) { y.put(cell(i, j), sum); });
}

/// Lanes across rows. Weights are broadcast, so either orientation only changes their strides.
template <View Y, class T, std::size_t Depth, std::size_t Width, bool Expands, View X>
  requires Y::Layout::across_rows
TYPENET_INLINE constexpr void multiply_here(Y y, Matrix<T, Depth, Width, Expands> matrix, X x,
                                            auto bias) {
  using P = typename Y::Pack;
  using Inputs = Loads<P, P::lanes, P::lanes * X::stride>;
  constexpr std::size_t group = Y::Layout::group;
  if constexpr (Expands) {
    matrix.for_each_panel([&](const T* panel, std::size_t first, auto columns, auto stride) {
      for (std::size_t row = 0; row < y.count; row += group) {
        for_each_run<columns(), tile_height(columns(), 2)>([&](std::size_t column, auto height) {
          finish_group<height()>(y, bias, row, first + column, [&](auto& tile) {
            tile.add_product(Broadcasts<P, 1, decltype(stride)::value>{panel + column},
                             Inputs{x.address(row, 0)}, Size<Depth>{});
          });
        });
      }
    });
  } else {
    for (std::size_t row = 0; row < y.count; row += group) {
      for_each_run<Depth, tile_height(Depth, 2)>([&](std::size_t output, auto height) {
        finish_group<height()>(y, bias, row, output, [&](auto& tile) {
          matrix.for_each_panel([&](const T* panel, std::size_t first, auto columns, auto stride) {
            tile.add_product(Broadcasts<P, stride(), 1>{panel + output * stride()},
                             Inputs{x.address(row, first)}, columns);
          });
        });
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
TYPENET_INLINE constexpr void multiply_here(Y y, Matrix<T, Depth, Width, true> matrix, X x,
                                            auto bias) {
  using P = typename Y::Pack;
  matrix.for_each_panel([&](const T* panel, std::size_t first, auto columns, auto stride) {
    constexpr std::size_t packs = detail::divide_up(columns(), P::lanes);
    using Weights = Loads<P, stride(), P::lanes>;
    for_each_row_run<Y::Layout::height>(
        0, y.count, [&]<std::size_t Height>(std::size_t row, Size<Height>) {
          for_each_run<packs, std::max(widest_tile, 8 / Height)>([&](std::size_t pack, auto width) {
            const auto cell = [&](std::size_t i, std::size_t j) {
              return typename Y::Cell{row + i, first + (pack + j) * P::lanes};
            };
            Tile<P, Height, width()> tile{
                [&](std::size_t i, std::size_t j) { return bias[cell(i, j)]; }};
            tile.add_product(Broadcasts<P, X::stride, 1>{x.address(row, 0)},
                             Weights{panel + pack * P::lanes}, Size<Depth>{});
            tile.each([&](std::size_t i, std::size_t j, P sum) { y.put(cell(i, j), sum); });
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
  Tile<P, Count, 1> tile{[](std::size_t, std::size_t) { return P{0}; }};
  matrix.for_each_panel([&](const T* panel, std::size_t first, auto columns, auto stride) {
    constexpr std::size_t whole = columns() / P::lanes;
    const Loads<P, stride(), P::lanes> weights{panel + output * stride()};
    const Loads<P, P::lanes, 0> inputs{x.address(row, first)};
    tile.add_product(weights, inputs, Size<whole>{});
    if constexpr (columns() % P::lanes != 0) {
      const P last = select(P::first(columns() % P::lanes), inputs(whole, 0), 0);
      tile.add(weights, [last](std::size_t, std::size_t) { return last; }, whole);
    }
  });
  P sums[Count];
  tile.each([&](std::size_t i, std::size_t, P total) { sums[i] = total; });
  return simd::fold<Lanes>(sums, sum);
}

/// Lanes across features, with the matrix's lanes along the inputs: each output is a dot product.
template <View Y, class T, std::size_t Depth, std::size_t Width, View X>
  requires(!Y::Layout::across_rows)
TYPENET_INLINE constexpr void multiply_here(Y y, Matrix<T, Depth, Width, false> matrix, X x,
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

/// A product this large gains nothing from being inlined, and one copy serves all its callers.
template <View Y, class M>
inline constexpr bool stands_alone = M::inputs * M::outputs > (Y::Layout::across_rows ? 64 : 8192);

TYPENET_NOINLINE constexpr void multiply_apart(auto y, auto matrix, auto x, auto bias) {
  multiply_here(y, matrix, x, bias);
}

/// y = matrix x + bias. `x` is a `Block`, and each pack of `y` is written once.
template <class Y, class M, View X, class Bias = Constant<0>>
TYPENET_INLINE constexpr void multiply(Y y, M matrix, X x, Bias bias = {}) {
  if constexpr (Wanted<Y>) {
    static_assert(M::inputs == X::features && M::outputs == Y::features);
    if constexpr (stands_alone<Y, M>) {
      multiply_apart(y, matrix, x.read_only(), bias);
    } else {
      multiply_here(y, matrix, x, bias);
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::kernel
