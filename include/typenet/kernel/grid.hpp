// The operands of a tile: where element (i, j) is, and how it is loaded.
#pragma once

#include <cstddef>

#include <typenet/core/number_format.hpp>
#include <typenet/core/sizes.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// A strided array: element (i, j) is at data + i * down + j * across. Each stride is either a
/// compile-time `Size` or a `std::size_t`. The latter lets layers of different sizes share the code
/// of one tile.
template <class T, class Down, class Across>
struct Grid {
  /// In `from(i, j)`, `i` must be a multiple of this. It is more than 1 for a `NarrowGrid`.
  static constexpr std::size_t unit = 1;

  T* data;
  [[no_unique_address]] Down down;
  [[no_unique_address]] Across across;

  TYPENET_INLINE constexpr T* operator()(std::size_t i, std::size_t j) const {
    return data + i * down + j * across;
  }

  [[nodiscard]] TYPENET_INLINE constexpr Grid from(std::size_t i, std::size_t j) const {
    return {(*this)(i, j), down, across};
  }

  /// Loads the pack that begins at (i, j). With `Broadcast`, puts that one number in all lanes.
  template <class P, bool Broadcast>
  [[nodiscard]] TYPENET_INLINE constexpr P get(std::size_t i, std::size_t j) const {
    if constexpr (Broadcast) {
      return *(*this)(i, j);
    } else {
      return P::load((*this)(i, j));
    }
  }
};

template <class T, class Down, class Across>
Grid(T*, Down, Across) -> Grid<T, Down, Across>;

/// Room on the stack for a grid of packs `P`.
template <class P, std::size_t Height, std::size_t Width>
struct LocalGrid {
  alignas(P) typename P::Scalar values[Height * Width * P::lanes];

  TYPENET_INLINE constexpr auto grid() {
    return Grid{+values, Size<Width * P::lanes>{}, Size<P::lanes>{}};
  }
};

/// A grid of numbers in a format such as bfloat16, where one word holds the numbers of several
/// rows. `G` is the grid of words. Row 0 may begin part way through a word: `first` is its index
/// among the numbers of that word.
template <NumberFormat Format, class G, class First>
struct NarrowGrid : G {
  static constexpr std::size_t unit = Format.rows_per_word();

  [[no_unique_address]] First first;

  [[nodiscard]] TYPENET_INLINE constexpr NarrowGrid from(std::size_t i, std::size_t j) const {
    return {G::from(i / unit, j), first};
  }

  template <class P, bool Broadcast>
  [[nodiscard]] TYPENET_INLINE constexpr P get(std::size_t i, std::size_t j) const {
    return Format.extract(G::template get<P, Broadcast>((first + i) / unit, j), first + i);
  }
};

/// Two grids side by side. The second begins at j = `Split`.
template <std::size_t Split, class Left, class Right>
struct SideBySide {
  static constexpr std::size_t unit = Left::unit;

  Left left;
  Right right;

  TYPENET_INLINE constexpr auto* operator()(std::size_t i, std::size_t j) const {
    return j < Split ? left(i, j) : right(i, j - Split);
  }

  [[nodiscard]] TYPENET_INLINE constexpr SideBySide from(std::size_t i, std::size_t j) const {
    return {left.from(i, j), right.from(i, j)};
  }

  template <class P, bool Broadcast>
  [[nodiscard]] TYPENET_INLINE constexpr P get(std::size_t i, std::size_t j) const {
    return j < Split ? left.template get<P, Broadcast>(i, j)
                     : right.template get<P, Broadcast>(i, j - Split);
  }
};

template <std::size_t Split, class Left, class Right>
TYPENET_INLINE constexpr SideBySide<Split, Left, Right> side_by_side(Left left, Right right) {
  return {left, right};
}

/// An `AcrossRows` block as a grid, in which element (i, j) is feature i of row j. Its strips begin
/// `apart` values from each other.
template <class T, std::size_t Lanes>
struct Strips {
  static constexpr std::size_t unit = 1;

  const T* data;
  std::size_t apart;

  /// On the result, `get` can reach only the rows from j to the end of the strip that holds row j.
  [[nodiscard]] TYPENET_INLINE constexpr Strips from(std::size_t i, std::size_t j) const {
    return {data + i * Lanes + j / Lanes * apart + j % Lanes, apart};
  }

  template <class P, bool Broadcast>
    requires Broadcast
  [[nodiscard]] TYPENET_INLINE constexpr P get(std::size_t i, std::size_t j) const {
    return data[i * Lanes + j];
  }
};

/// `G` with i and j exchanged.
template <class G>
struct Swapped : G {
  [[nodiscard]] TYPENET_INLINE constexpr Swapped from(std::size_t i, std::size_t j) const {
    return {G::from(j, i)};
  }

  template <class P, bool Broadcast>
  [[nodiscard]] TYPENET_INLINE constexpr P get(std::size_t i, std::size_t j) const {
    return G::template get<P, Broadcast>(j, i);
  }
};

template <class G>
TYPENET_INLINE constexpr Swapped<G> swapped(G grid) {
  return {grid};
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
