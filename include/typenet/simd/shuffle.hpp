// Moving values between lanes: transposition and sums across a pack.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// Picks lanes from `a` and `b` laid end to end: lane i of the result is lane `Source::of(i)` of
/// the pair. Each struct in this file that has a function `of` is such a `Source`.
template <class Source, std::size_t Lanes, AnyPack P, std::size_t... I>
TYPENET_INLINE auto shuffle(P a, P b, std::index_sequence<I...> /*lanes*/) {
  using Result = Pack<typename P::Scalar, Lanes>;
  return Result{
      typename Result::Value(TYPENET_SHUFFLE(a.value.data, b.value.data, Source::of(I)...))};
}

template <class Source, AnyPack P>
TYPENET_INLINE P shuffle(P a, P b) {
  return shuffle<Source, P::lanes>(a, b, std::make_index_sequence<P::lanes>{});
}

template <std::size_t First>
struct From {
  static constexpr int of(std::size_t i) { return static_cast<int>(First + i); }
};

/// `Lanes` lanes of a pack, from `First` on.
template <std::size_t Lanes, std::size_t First = 0, AnyPack P>
TYPENET_INLINE constexpr Pack<typename P::Scalar, Lanes> narrow(P a) {
  if constexpr (Lanes == P::lanes) {
    return a;
  } else if constexpr (Lanes == 1) {
    return a.value.data[First];
  } else {
    return shuffle<From<First>, Lanes>(a, a, std::make_index_sequence<Lanes>{});
  }
}

/// Keeps the first `Count` lanes, and repeats the last of them: for 2, [a b c d] gives [a b b b].
template <std::size_t Count>
struct RepeatLast {
  static constexpr int of(std::size_t i) { return static_cast<int>(i < Count ? i : Count - 1); }
};

/// The first `Count` lanes of one pack, and then the first lanes of another.
template <std::size_t Lanes, std::size_t Count>
struct Append {
  static constexpr int of(std::size_t i) {
    return static_cast<int>(i < Count ? i : Lanes + i - Count);
  }
};

/// One round of a transposition or a `fold`: takes the even lanes of two packs, or with `Odd` the
/// odd ones. x86 does that in one instruction only in certain orders. So the early rounds pick
/// single lanes within each 16 bytes, and the later ones pick whole groups of 16 bytes. Together
/// the rounds (`Span` = 1, 2, 4, ...) split on each bit of a lane's index once.
template <AnyPack P, std::size_t Span, bool Odd>
struct Unzip {
  static constexpr int of(std::size_t i) {
    constexpr std::size_t quad = 16 / sizeof(typename P::Scalar);
    constexpr std::size_t unit = Span < quad ? 1 : quad;
    constexpr std::size_t group = Span < quad ? quad : P::lanes;
    const std::size_t picked = (2 * (i % group / unit) + Odd) * unit + i % unit;
    return static_cast<int>(i / group * group + picked % group + picked / group * P::lanes);
  }
};

/// Transposes a square of packs.
template <std::size_t Span = 1, AnyPack P>
TYPENET_INLINE void transpose(P (&packs)[P::lanes]) {
  if constexpr (Span < P::lanes) {
    P next[P::lanes];
    TYPENET_UNROLL
    for (std::size_t i = 0; i < P::lanes / 2; ++i) {
      next[i] = shuffle<Unzip<P, Span, false>>(packs[2 * i], packs[2 * i + 1]);
      next[i + P::lanes / 2] = shuffle<Unzip<P, Span, true>>(packs[2 * i], packs[2 * i + 1]);
    }
    transpose<2 * Span>(next);
    TYPENET_UNROLL
    for (std::size_t i = 0; i < P::lanes; ++i) {
      packs[i] = next[i];
    }
  }
}

/// Interleaves half of one pack with half of another. `A` and `B` are 0 for the lower half and 1
/// for the upper. With four lanes, A = 0 and B = 1, the result is [a0 b2 a1 b3].
template <std::size_t Lanes, std::size_t A, std::size_t B>
struct Zip {
  static constexpr int of(std::size_t i) {
    return static_cast<int>(i / 2 + (i % 2 == 0 ? A * Lanes / 2 : Lanes + B * Lanes / 2));
  }
};

/// Takes every other lane of one pack, from lane `A` on, and then of another, from lane `B` on.
/// With four lanes, A = 0 and B = 1, the result is [a0 a2 b1 b3].
template <std::size_t Lanes, std::size_t A, std::size_t B>
struct Alternate {
  static constexpr int of(std::size_t i) {
    return static_cast<int>(2 * i + (i < Lanes / 2 ? A : B));
  }
};

/// Treats the packs as one array, and moves the value at position p to p * Factor, modulo N * lanes
/// - 1. The last value stays in place. `Back` gives the inverse. `Factor` is a power of two, and
/// each doubling interleaves the two halves of the array, like a riffle of cards.
template <std::size_t Factor, bool Back, AnyPack P, std::size_t N>
TYPENET_INLINE void riffle(P (&packs)[N]) {
  if constexpr (Factor > 1) {
    constexpr std::size_t lanes = P::lanes;
    constexpr std::size_t odd = N % 2;
    P next[N];
    TYPENET_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
      if constexpr (Back) {
        const P a = packs[2 * i % N];
        const P b = packs[(2 * i + 1) % N];
        next[i] = 2 * i + 1 < N ? shuffle<Alternate<lanes, 0, 0>>(a, b)
                  : 2 * i < N   ? shuffle<Alternate<lanes, 0, 1>>(a, b)
                                : shuffle<Alternate<lanes, 1, 1>>(a, b);
      } else {
        const P a = packs[i / 2];
        const P b = packs[(i + N) / 2];
        next[i] =
            i % 2 == 0 ? shuffle<Zip<lanes, 0, odd>>(a, b) : shuffle<Zip<lanes, 1, 1 - odd>>(a, b);
      }
    }
    riffle<Factor / 2, Back>(next);
    TYPENET_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
      packs[i] = next[i];
    }
  }
}

/// Builds result pack `To` of `deinterleave` for three columns, in two shuffles. With `Next` = 1 it
/// picks the lanes that come from input packs 0 and 1. With `Next` = 2 it keeps those, and adds the
/// lanes that come from input pack 2.
template <std::size_t Lanes, bool Back, std::size_t To, std::size_t Next>
struct Collect {
  static constexpr int of(std::size_t i) {
    const std::size_t place = To * Lanes + i;
    const std::size_t source = Back ? place % 3 * Lanes + place / 3 : 3 * i + To;
    if (source / Lanes == Next) {
      return static_cast<int>(Lanes + source % Lanes);
    }
    return static_cast<int>(Next == 1 ? source % Lanes : i);
  }
};

/// Turns `P::lanes` rows of N values, packed end to end, into N packs of one column each:
/// [a0 a1 b0 b1] [c0 c1 d0 d1] becomes [a0 b0 c0 d0] [a1 b1 c1 d1]. `Back` gives the reverse. In
/// the terms of `riffle`, this multiplies each position by the number of lanes, which is the same
/// as dividing it by N.
template <bool Back, AnyPack P, std::size_t N>
TYPENET_INLINE void deinterleave(P (&packs)[N]) {
  if constexpr (std::has_single_bit(N) && N < P::lanes) {
    riffle<N, !Back>(packs);
  } else if constexpr (N == 3) {
    const auto collect = [a = packs[0], b = packs[1], c = packs[2]]<std::size_t To>() {
      return shuffle<Collect<P::lanes, Back, To, 2>>(shuffle<Collect<P::lanes, Back, To, 1>>(a, b),
                                                     c);
    };
    packs[0] = collect.template operator()<0>();
    packs[1] = collect.template operator()<1>();
    packs[2] = collect.template operator()<2>();
  } else {
    riffle<P::lanes, Back>(packs);
  }
}

template <std::size_t Distance>
struct Partner {
  static constexpr int of(std::size_t i) { return static_cast<int>(i ^ Distance); }
};

/// Reduces the lanes of a pack with `combine`, and returns the result in every lane.
template <std::size_t Distance = 1, AnyPack P>
TYPENET_INLINE constexpr P spread(P a, auto combine) {
  if constexpr (Distance < P::lanes) {
    return spread<2 * Distance>(combine(a, shuffle<Partner<Distance>>(a, a)), combine);
  } else {
    return a;
  }
}

/// Reduces N packs at once: lane i of the result is the lanes of packs[i], reduced with `combine`.
/// Lanes from N on may hold anything. `Span` is for the recursion, and counts the original packs
/// that have been merged into each of `packs`.
template <std::size_t Lanes, std::size_t Span = 1, AnyPack P, std::size_t N>
TYPENET_INLINE constexpr Pack<typename P::Scalar, Lanes> fold(const P (&packs)[N], auto combine) {
  constexpr std::size_t quad = 16 / sizeof(typename P::Scalar);
  if constexpr (Span == P::lanes) {
    return narrow<Lanes>(packs[0]);
  } else if constexpr (N == 1 && P::lanes > Lanes && P::lanes > quad && Span <= quad) {
    constexpr std::size_t half = P::lanes / 2;
    const Pack<typename P::Scalar, half> next[]{
        combine(narrow<half>(packs[0]), narrow<half, half>(packs[0]))};
    return fold<Lanes, Span>(next, combine);
  } else if constexpr (N == 1 && Span == 1) {
    return narrow<Lanes>(spread(packs[0], combine));
  } else {
    P next[(N + 1) / 2];
    TYPENET_UNROLL
    for (std::size_t i = 0; i < N; i += 2) {
      const P a = packs[i];
      const P b = packs[i + 1 < N ? i + 1 : i];
      next[i / 2] =
          combine(shuffle<Unzip<P, Span, false>>(a, b), shuffle<Unzip<P, Span, true>>(a, b));
    }
    return fold<Lanes, 2 * Span>(next, combine);
  }
}

/// Reduces the lanes of a pack to one number with `combine`.
template <AnyPack P>
TYPENET_INLINE constexpr typename P::Scalar fold_lanes(P a, auto combine) {
  const P packs[]{a};
  return fold<1>(packs, combine).value;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
