// The register tile, which every matrix product is made of.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include <typenet/core/sizes.hpp>
#include <typenet/core/thresholds.hpp>
#include <typenet/kernel/grid.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// A product for a tile to add to its sums: sum (i, j) gains a(i, k) * b(k, j) for each k < depth.
/// The elements of `b` are packs. Those of `a` are single numbers, which are broadcast to all
/// lanes, unless `Dot` is set: then they are packs too.
template <class A, class B, class Depth, bool Dot = false>
struct Term {
  A a;
  B b;
  [[no_unique_address]] Depth depth;
};

template <class A, class B, class Depth>
Term(A, B, Depth) -> Term<A, B, Depth>;

template <class A, class B, class Depth>
TYPENET_INLINE constexpr Term<A, B, Depth, true> dot_term(A a, B b, Depth depth) {
  return {a, b, depth};
}

/// A `Term` whose operands are each stored in several pieces, of `Piece` values of k. The pieces of
/// `a` begin `a_apart` values from each other, and those of `b` begin `b_apart`.
template <class Inner, std::size_t Piece>
struct Pieces {
  Inner term;
  std::size_t a_apart;
  std::size_t b_apart;
};

template <std::size_t Piece, class Inner>
TYPENET_INLINE constexpr Pieces<Inner, Piece> in_pieces(Inner term, std::size_t a_apart,
                                                        std::size_t b_apart) {
  return {term, a_apart, b_apart};
}

/// Like a `Term`, but it includes k only if bit k of `bits` is set.
template <class A, class B>
struct Chosen {
  A a;
  B b;
  std::uint64_t bits;
};

template <class A, class B>
Chosen(A, B, std::uint64_t) -> Chosen<A, B>;

/// Height x Width packs of sums, which stay in registers. Each multiply-add must wait for the last
/// one on the same sum, so a tile with few sums splits each into `Ways` independent partial sums.
template <simd::AnyPack P, std::size_t Height, std::size_t Width, std::size_t Ways = 1>
class Tile {
 public:
  /// Starts sum (i, j) from start(i, j).
  TYPENET_INLINE constexpr explicit Tile(auto start) {
    TYPENET_UNROLL
    for (std::size_t n = 0; n < Ways * size; ++n) {
      sums_[n] = n < size ? start(n / Width, n % Width) : 0;
    }
  }

  /// Calls f(i, j, sum).
  TYPENET_INLINE constexpr void each(auto f) const {
    TYPENET_UNROLL
    for (std::size_t n = 0; n < size; ++n) {
      f(n / Width, n % Width, total<Ways>(n));
    }
  }

  template <class A, class B, std::size_t Depth, bool Dot>
  TYPENET_INLINE constexpr void add(Term<A, B, Size<Depth>, Dot> term) {
    constexpr bool short_enough =
        Depth > 0 && Depth * size <= (Height == 1 ? threshold::unrolled_for_one_row
                                                  : threshold::unrolled_for_many_rows);
    for_each_run<Depth, (short_enough ? Depth : step<A, B>)>(
        [&]<std::size_t Length>(std::size_t first, Size<Length>) {
          TYPENET_UNROLL
          for (std::size_t k = 0; k < Length; ++k) {
            add<Dot>(term.a.from(0, first), term.b.from(first, 0), k);
          }
        });
  }

  template <class A, class B, bool Dot>
  TYPENET_INLINE constexpr void add(Term<A, B, std::size_t, Dot> term) {
    constexpr std::size_t length = step<A, B>;
    TYPENET_UNROLL_BY(1)
    for (std::size_t runs = term.depth / length; runs > 0; --runs) {
      TYPENET_UNROLL
      for (std::size_t k = 0; k < length; ++k) {
        add<Dot>(term.a, term.b, k);
      }
      term.a = term.a.from(0, length);
      term.b = term.b.from(length, 0);
    }
    TYPENET_UNROLL
    for (std::size_t k = 1; k < length; ++k) {
      if (k <= term.depth % length) {
        add<Dot>(term.a, term.b, k - 1);
      }
    }
  }

  template <class Inner, std::size_t Piece>
  TYPENET_INLINE constexpr void add(Pieces<Inner, Piece> pieces) {
    const auto [whole, a_apart, b_apart] = pieces;
    TYPENET_UNROLL_BY(1)
    for (std::size_t n = 0; n * Piece < whole.depth; ++n) {
      Inner piece = whole;
      piece.a.data += n * a_apart;
      piece.b.data += n * b_apart;
      piece.depth = std::min(Piece, whole.depth - n * Piece);
      add(piece);
    }
  }

  template <class A, class B>
  TYPENET_INLINE constexpr void add(Chosen<A, B> term) {
    constexpr std::uint64_t every_unit = UINT64_MAX / ((1U << B::unit) - 1);
    TYPENET_UNROLL
    for (std::size_t k = 0; k < B::unit; ++k) {
      TYPENET_UNROLL_BY(1)
      for (std::uint64_t bits = term.bits >> k & every_unit; bits != 0; bits &= bits - 1) {
        const auto first = static_cast<std::size_t>(std::countr_zero(bits));
        add<false>(term.a.from(0, first), term.b.from(first, 0), k);
      }
    }
  }

 private:
  static constexpr std::size_t size = Height * Width;

  /// How many values of k one iteration of the loop handles.
  template <class A, class B>
  static constexpr std::size_t step = std::lcm(Ways, A::unit* B::unit);

  template <bool Dot>
  TYPENET_INLINE constexpr void add(const auto& a, const auto& b, std::size_t k) {
    P row[Width];
    TYPENET_UNROLL
    for (std::size_t j = 0; j < Width; ++j) {
      row[j] = b.template get<P, false>(k, j);
    }
    TYPENET_UNROLL
    for (std::size_t i = 0; i < Height; ++i) {
      const P factor = a.template get<P, !Dot>(i, k);
      TYPENET_UNROLL
      for (std::size_t j = 0; j < Width; ++j) {
        P& sum = sums_[k % Ways * size + i * Width + j];
        sum = fma(factor, row[j], sum);
      }
    }
  }

  template <std::size_t Count>
  [[nodiscard]] TYPENET_INLINE constexpr P total(std::size_t n) const {
    if constexpr (Count == 1) {
      return sums_[n];
    } else {
      return total<Count / 2>(n) + total<Count - Count / 2>(n + Count / 2 * size);
    }
  }

  P sums_[Ways * size];
};

/// The `Ways` for a tile that has `sums` sums, each of `depth` products.
consteval std::size_t ways_for(std::size_t sums, std::size_t depth = 1024) {
  return std::max<std::size_t>(std::min(simd::sums_in_flight / sums, depth / 4), 1);
}

/// Stores the sum of the terms in out(i, j), or with `add` adds it to what is there. `squares` is
/// `nullptr` or points to a pack. The square of each result is added to that pack, so that the
/// caller can tell from it that no result is too large.
template <simd::AnyPack P, std::size_t Height, std::size_t Width,
          std::size_t Ways = ways_for(Height * Width), class Squares>
TYPENET_INLINE constexpr void sum_tile(auto out, bool add, [[maybe_unused]] Squares squares,
                                       const auto&... terms) {
  using Registers = Tile<P, Height, Width, Ways>;
  Registers tile = add ? Registers{[=](std::size_t i, std::size_t j) { return P::load(out(i, j)); }}
                       : Registers{[](std::size_t, std::size_t) { return P{0}; }};
  (tile.add(terms), ...);
  tile.each([=](std::size_t i, std::size_t j, P sum) { sum.store(out(i, j)); });
  if constexpr (std::is_pointer_v<Squares>) {
    P parts[]{*squares, 0};
    tile.each([&](std::size_t i, std::size_t j, P sum) {
      parts[(i + j) % 2] = fma(sum, sum, parts[(i + j) % 2]);
    });
    *squares = parts[0] + parts[1];
  }
}

/// `sum_tile` as a function that is never inlined. It does not depend on a layer's size, so all
/// layers share a few copies of it, and no surrounding code competes with it for registers.
template <simd::AnyPack P, std::size_t Height, std::size_t Width>
TYPENET_NOINLINE constexpr void store_tile(auto out, bool add, auto squares, const auto&... terms) {
  sum_tile<P, Height, Width>(out, add, squares, terms...);
}

/// The width of a tile, in packs, when there are enough rows to give it its full height.
inline constexpr std::size_t widest_tile = simd::registers / 8;
/// The height of a tile of that width. Its sums take three quarters of the registers.
inline constexpr std::size_t tile_rows = simd::registers * 3 / 4 / widest_tile;

/// The height for tiles `width` packs wide that cover `total` rows: as tall as the registers allow,
/// or a little less where that leaves no remainder.
consteval std::size_t tile_height(std::size_t total, std::size_t width) {
  const std::size_t tallest =
      std::min<std::size_t>(simd::registers * 3 / 4 / width, threshold::tallest_tile);
  if (total <= tallest) {
    return total;
  }
  for (std::size_t height = tallest; height * width >= threshold::fewest_sums(width); --height) {
    if (total % height == 0) {
      return height;
    }
  }
  return tallest;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
