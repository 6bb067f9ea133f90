// Writes a tile's sums to the output view, whose `put` may apply an activation.
#pragma once

#include <cstddef>
#include <type_traits>

#include <typenet/kernel/block.hpp>
#include <typenet/kernel/tile.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// Decides whether the tiles of y = M x are inlined (`in_place`), or are calls of `store_tile`.
template <View Y, class M>
struct Tiling {
  static constexpr std::size_t depth = M::inputs;
  static constexpr bool in_place = Y::Layout::height > 1
                                       ? depth <= threshold::shallow_depth
                                       : depth* M::outputs <= threshold::small_product;

  /// N as a compile-time `Size` for an inlined tile. For a called tile it is a run-time value, so
  /// that layers of different sizes share the code.
  template <std::size_t N>
  static constexpr std::conditional_t<in_place, Size<N>, std::size_t> size = Size<N>{};
};

/// The cell that receives sum (i, j) of a tile whose sum (0, 0) goes to `corner`.
template <class Cell>
TYPENET_INLINE constexpr Cell cell_of(Cell corner, std::size_t i, std::size_t j) {
  constexpr std::size_t lanes = Cell::Of::Pack::lanes;
  return Cell::Of::Layout::across_rows ? Cell{corner.row + j * lanes, corner.feature + i}
                                       : Cell{corner.row + i, corner.feature + j * lanes};
}

/// Writes `height` rows of stored sums, with the bias, to `y` from `corner` on.
template <std::size_t Width, View Y>
TYPENET_INLINE constexpr void write_sums(Y y, auto bias, typename Y::Cell corner, auto sums,
                                         std::size_t height) {
  TYPENET_UNROLL_BY(1)
  for (std::size_t i = 0; i < height; ++i) {
    TYPENET_UNROLL_BY(4)
    for (std::size_t j = 0; j < Width; ++j) {
      const auto at = cell_of(corner, i, j);
      y.put(at, bias[at] + Y::Pack::load(sums(i, j)));
    }
  }
}

/// Computes the bias plus the terms for one tile, and writes it to `y` from `corner` on.
template <class Tiles, std::size_t Height, std::size_t Width, View Y>
TYPENET_INLINE constexpr void write_tile(Y y, auto bias, typename Y::Cell corner, auto... terms) {
  using P = typename Y::Pack;
  if constexpr (Tiles::in_place) {
    Tile<P, Height, Width, ways_for(Height * Width, Tiles::depth)> tile{
        [&](std::size_t i, std::size_t j) { return bias[cell_of(corner, i, j)]; }};
    (tile.add(terms), ...);
    tile.each([&](std::size_t i, std::size_t j, P sum) { y.put(cell_of(corner, i, j), sum); });
  } else {
    LocalGrid<P, Height, Width> sums;
    store_tile<P, Height, Width>(sums.grid(), false, nullptr, terms...);
    write_sums<Width>(y, bias, corner, sums.grid(), Height);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
