// The register tile, which every matrix product is made of.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/core/sizes.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// A tile's operand whose element (i, j) is a pack in memory.
template <simd::AnyPack P, std::size_t StrideI, std::size_t StrideJ>
struct Loads {
  const typename P::Scalar* data;

  TYPENET_INLINE constexpr P operator()(std::size_t i, std::size_t j) const {
    return P::load(data + i * StrideI + j * StrideJ);
  }
};

/// A tile's operand whose element (i, j) is one number, for all lanes.
template <simd::AnyPack P, std::size_t StrideI, std::size_t StrideJ>
struct Broadcasts {
  const typename P::Scalar* data;

  TYPENET_INLINE constexpr P operator()(std::size_t i, std::size_t j) const {
    return data[i * StrideI + j * StrideJ];
  }
};

/// Height x Width packs of sums, which stay in registers.
template <simd::AnyPack P, std::size_t Height, std::size_t Width>
struct Tile {
  P sums[Height][Width];

  /// Starts sum (i, j) from start(i, j).
  TYPENET_INLINE constexpr explicit Tile(auto start) {
    each([&](std::size_t i, std::size_t j, P& sum) { sum = start(i, j); });
  }

  TYPENET_INLINE constexpr void each(auto f) {
    TYPENET_UNROLL
    for (std::size_t i = 0; i < Height; ++i) {
      TYPENET_UNROLL
      for (std::size_t j = 0; j < Width; ++j) {
        f(i, j, sums[i][j]);
      }
    }
  }

  /// sum(i, j) += a(i, k) * b(k, j), for one k.
  TYPENET_INLINE constexpr void add(auto a, auto b, std::size_t k) {
    P row[Width];
    TYPENET_UNROLL
    for (std::size_t j = 0; j < Width; ++j) {
      row[j] = b(k, j);
    }
    TYPENET_UNROLL
    for (std::size_t i = 0; i < Height; ++i) {
      const P factor = a(i, k);
      TYPENET_UNROLL
      for (std::size_t j = 0; j < Width; ++j) {
        sums[i][j] = fma(factor, row[j], sums[i][j]);
      }
    }
  }

  /// The same for all k below `depth`.
  TYPENET_INLINE constexpr void add_product(auto a, auto b, std::size_t depth) {
    TYPENET_UNROLL_BY(1)
    for (std::size_t k = 0; k < depth; ++k) {
      add(a, b, k);
    }
  }

  /// The same for a known depth. A tile too small to hide the latency of its sums splits them.
  template <std::size_t Depth>
  TYPENET_INLINE constexpr void add_product(auto a, auto b, detail::Size<Depth> /*depth*/) {
    constexpr std::size_t ways =
        std::max<std::size_t>(std::min(simd::sums_in_flight / (Height * Width), Depth / 4), 1);
    if constexpr (ways > 1) {
      Tile<P, ways * Height, Width> parts{
          [&](std::size_t i, std::size_t j) { return i < Height ? sums[i][j] : 0; }};
      detail::for_each_run<Depth, 2 * ways>([&]<std::size_t Length>(std::size_t first,
                                                                    detail::Size<Length>) {
        TYPENET_UNROLL
        for (std::size_t k = 0; k < Length; ++k) {
          const std::size_t part = k % ways * Height;
          Tile tile{[&](std::size_t i, std::size_t j) { return parts.sums[part + i][j]; }};
          tile.add(a, b, first + k);
          tile.each([&](std::size_t i, std::size_t j, P sum) { parts.sums[part + i][j] = sum; });
        }
      });
      each([&](std::size_t i, std::size_t j, P& sum) {
        sum = parts.template total<Height, ways>(i, j);
      });
    } else if constexpr (Depth * Height * Width <= 64) {
      TYPENET_UNROLL
      for (std::size_t k = 0; k < Depth; ++k) {
        add(a, b, k);
      }
    } else {
      add_product(a, b, Depth);
    }
  }

  /// The sum of `Count` sums, `Apart` rows apart, as a tree.
  template <std::size_t Apart, std::size_t Count>
  [[nodiscard]] TYPENET_INLINE constexpr P total(std::size_t i, std::size_t j) const {
    if constexpr (Count == 1) {
      return sums[i][j];
    } else {
      return total<Apart, Count / 2>(i, j) +
             total<Apart, Count - Count / 2>(i + Count / 2 * Apart, j);
    }
  }
};

/// The packs across a tile that has many rows to choose from.
inline constexpr std::size_t widest_tile = simd::registers / 8;

/// The height for tiles `width` packs wide that cover `total` rows: as tall as the registers allow,
/// or a little less where that leaves no remainder.
consteval std::size_t tile_height(std::size_t total, std::size_t width) {
  const std::size_t tallest = std::min<std::size_t>(simd::registers * 3 / 4 / width, 12);
  const std::size_t fewest_sums = std::min<std::size_t>(simd::registers == 32 ? 16 : 10, 8 * width);
  if (total <= tallest) {
    return total;
  }
  for (std::size_t height = tallest; height * width >= fewest_sums; --height) {
    if (total % height == 0) {
      return height;
    }
  }
  return tallest;
}

}  // namespace typenet::inline TYPENET_TARGET::kernel
