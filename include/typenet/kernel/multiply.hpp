// y = M x + bias for each row. `multiply_rows` has an overload for each of the two lane layouts
// with each of the two orientations of a matrix. All four are made of tiles.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/kernel/epilogue.hpp>
#include <typenet/kernel/map.hpp>
#include <typenet/kernel/matrix.hpp>
#include <typenet/kernel/sparse.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// A group of rows as a tile's operand, from feature `first` on.
template <class Tiles, View X>
TYPENET_INLINE constexpr auto group_of(X x, std::size_t row, std::size_t first) {
  constexpr std::size_t lanes = X::Pack::lanes;
  return Grid{x.address(row, first), Size<lanes>{}, Tiles::template size<lanes * X::stride>};
}

/// `AcrossRows`, with a matrix that has a column for each output. Each weight is broadcast to all
/// lanes, and each panel gives a run of outputs.
template <View Y, class M, View X>
  requires(Y::Layout::across_rows && M::expands)
TYPENET_INLINE constexpr void multiply_rows(Y y, M matrix, X x, auto bias) {
  using Tiles = Tiling<Y, M>;
  using P = typename Y::Pack;
  constexpr std::size_t packs = Y::Layout::group / P::lanes;
  matrix.for_each_panel([&]<class Panel>(Panel panel) {
    for (std::size_t row = 0; row < y.count; row += Y::Layout::group) {
      // Tiles that are not inlined store the sums of a whole panel here. One long loop then applies
      // the activation to them all, which hides its latency.
      LocalGrid<P, Tiles::in_place ? 1 : Panel::columns, packs> sums;
      for_each_run<Panel::columns, tile_height(Panel::columns, packs)>(
          [&]<std::size_t Height>(std::size_t column, Size<Height>) {
            const Term term{swapped(panel.template grid<1>(Size<0>{}, column)),
                            group_of<Tiles>(x, row, 0), Tiles::template size<M::depth>};
            if constexpr (Tiles::in_place) {
              write_tile<Tiles, Height, packs>(y, bias, {row, panel.first + column}, term);
            } else {
              store_tile<P, Height, packs>(sums.grid().from(column, 0), false, nullptr, term);
            }
          });
      if constexpr (!Tiles::in_place) {
        write_sums<packs>(y, bias, {row, panel.first}, sums.grid(), Panel::columns);
      }
    }
  });
}

/// `AcrossRows`, with a matrix that has a row for each output. An output's sum then runs through
/// all the panels. The full panels make one term, `front`, and the remaining columns another,
/// `back`.
template <View Y, class M, View X>
  requires(Y::Layout::across_rows && !M::expands)
TYPENET_INLINE constexpr void multiply_rows(Y y, M matrix, X x, auto bias) {
  using Tiles = Tiling<Y, M>;
  constexpr std::size_t packs = Y::Layout::group / Y::Pack::lanes;
  constexpr std::size_t whole = M::width > panel_width ? M::width / panel_width * panel_width : 0;
  constexpr std::size_t rest = M::width - whole;
  for (std::size_t row = 0; row < y.count; row += Y::Layout::group) {
    for_each_run<M::depth, tile_height(M::depth, packs)>(
        [&]<std::size_t Height>(std::size_t output, Size<Height>) {
          const auto front = in_pieces<panel_width>(
              Term{matrix.template panel<panel_width>(0).template grid<1>(output, 0),
                   group_of<Tiles>(x, row, 0), whole},
              M::panels.depth * panel_width, Y::Pack::lanes * panel_width);
          const Term back{matrix.template panel<rest>(whole).template grid<1>(output, 0),
                          group_of<Tiles>(x, row, whole), Tiles::template size<rest>};
          if constexpr (whole == 0) {
            write_tile<Tiles, Height, packs>(y, bias, {row, output}, back);
          } else if constexpr (rest == 0) {
            write_tile<Tiles, Height, packs>(y, bias, {row, output}, front);
          } else {
            write_tile<Tiles, Height, packs>(y, bias, {row, output}, front, back);
          }
        });
  }
}

/// Calls f(first, Size<height>) for runs of rows that cover `row` up to `count`. It takes runs of
/// `Height` rows while they fit, then runs of 2, and then a single row.
template <std::size_t Height>
TYPENET_INLINE constexpr void for_each_row_run(std::size_t row, std::size_t count, auto f) {
  for (; row + Height <= count; row += Height) {
    f(row, Size<Height>{});
  }
  if constexpr (Height > 1) {
    for_each_row_run<(Height > 2 ? 2 : 1)>(row, count, f);
  }
}

/// `AcrossFeatures`, with a matrix that has a column for each output. A pack of weights then
/// matches a pack of outputs, and each input is broadcast to all lanes.
template <View Y, class M, View X>
  requires(!Y::Layout::across_rows && M::expands)
TYPENET_INLINE constexpr void multiply_rows(Y y, M matrix, X x, auto bias) {
  using Tiles = Tiling<Y, M>;
  constexpr std::size_t lanes = Y::Pack::lanes;
  std::size_t done = 0;
  if constexpr (constexpr std::size_t sparse = sparse_columns(M::inputs, M::outputs, lanes);
                sparse > 0 && requires { matrix.known_finite; }) {
    if (matrix.known_finite && y.count > 0 && sparse_enough(x)) {
      multiply_sparse<sparse>(y, matrix, x, bias);
      done = sparse;
    }
  }
  matrix.for_each_panel([&]<class Panel>(Panel panel) {
    if (panel.first < done) {
      return;
    }
    for_each_row_run<Y::Layout::height>(
        0, y.count, [&]<std::size_t Height>(std::size_t row, Size<Height>) {
          // A short row may still be in a register. Broadcasting its values from memory is quicker
          // than shuffling each out of that register, so `untraced` forces the loads.
          constexpr bool short_row = M::depth > 4 && M::depth <= X::Layout::lanes;
          const Grid inputs{short_row ? simd::untraced(x.address(row, 0)) : x.address(row, 0),
                            Tiles::template size<X::stride>, Size<1>{}};
          for_each_run<divide_up(Panel::columns, lanes), std::max(widest_tile, 8 / Height)>(
              [&]<std::size_t Packs>(std::size_t pack, Size<Packs>) {
                const Term term{inputs, panel.template grid<lanes>(Size<0>{}, pack * lanes),
                                Tiles::template size<M::depth>};
                write_tile<Tiles, Height, Packs>(y, bias, {row, panel.first + pack * lanes}, term);
              });
        });
  });
}

/// The dot products of one row of `x` with `Count` rows of the matrix, from row `output` on, in the
/// first lanes of one pack. The sum of the lanes of `start` is added to each product.
template <std::size_t Count, std::size_t Lanes, class M, View X>
TYPENET_INLINE constexpr auto dot_products(M matrix, std::size_t output, X x, std::size_t row,
                                           typename X::Pack start = 0) {
  using P = typename X::Pack;
  constexpr Size<P::lanes> lanes;
  Tile<P, Count, 1, ways_for(Count, M::width / lanes)> tile{
      [start](std::size_t, std::size_t) { return start; }};
  matrix.for_each_panel([&]<class Panel>(Panel panel) {
    constexpr std::size_t whole = Panel::columns / P::lanes;
    const auto weights = panel.template grid<P::lanes>(output, 0);
    const Grid inputs{x.address(row, panel.first), lanes, Size<0>{}};
    tile.add(dot_term(weights, inputs, Size<whole>{}));
    if constexpr (constexpr std::size_t rest = Panel::columns % P::lanes; rest != 0) {
      const auto last = select(P::first(rest), P::load(inputs(whole, 0)), 0).array();
      tile.add(dot_term(weights.from(0, whole), Grid{last.data(), lanes, lanes}, Size<1>{}));
    }
  });
  P sums[Count];
  tile.each([&](std::size_t i, std::size_t, P total) { sums[i] = total; });
  return simd::fold<Lanes>(sums, sum);
}

/// `AcrossFeatures`, with a matrix that has a row for each output. Each output is a dot product.
template <View Y, class M, View X>
  requires(!Y::Layout::across_rows && !M::expands)
TYPENET_INLINE constexpr void multiply_rows(Y y, M matrix, X x, auto bias) {
  using P = typename Y::Pack;
  constexpr std::size_t narrower = X::Pack::lanes;
  for_each_run<M::depth, P::lanes>([&]<std::size_t Count>(std::size_t output, Size<Count>) {
    for (std::size_t row = 0; row < y.count; ++row) {
      const typename Y::Cell at{row, output};
      if constexpr (M::outputs == 1 && P::lanes == narrower) {
        // With one output, the bias is zero in all lanes but the first. So the sum can start from
        // it, which saves an addition after the lanes are added up.
        y.put(at, dot_products<1, P::lanes>(matrix, output, x, row, bias[at]));
      } else if constexpr (P::lanes <= narrower) {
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

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
