#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// An operand whose feature i is feature i + By of a block, or 0 where the block has none.
template <std::ptrdiff_t By, View B>
struct Window {
  B block;

  template <class Cell>
  TYPENET_INLINE constexpr typename Cell::Of::Pack operator[](Cell at) const {
    using P = typename Cell::Of::Pack;
    // Features before the block's first wrap round to past its last.
    const std::size_t first = at.feature + static_cast<std::size_t>(By);
    if (first < B::features && first + Cell::Of::step <= B::features) {
      return P::load(block.address(at.row, first));
    }
    typename P::Scalar edge[P::lanes]{};
    for (std::size_t lane = 0; lane < Cell::Of::step; ++lane) {
      if (first + lane < B::features) {
        edge[lane] = *block.address(at.row, first + lane);
      }
    }
    return P::load(edge);
  }
};

/// Copies a block to a view of another width, `By` features along.
template <std::ptrdiff_t By, View B>
TYPENET_INLINE constexpr void shift(auto out, B block) {
  map(out, same, Window<By, B>{block});
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
