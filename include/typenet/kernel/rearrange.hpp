// Copies values from one block to another in a different order. It is the one kernel behind
// reshaping, permuting, slicing and broadcasting, and behind their gradients.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include <typenet/core/dimensions.hpp>
#include <typenet/core/fixed_vector.hpp>
#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// Describes a copy. `from` and `to` have the same shape, and for each index of it, the value at
/// the place that `from` gives goes to the place that `to` gives. A place counts a sample's values
/// in row-major order, without padding. Values that go to the same place are added up, and a place
/// that gets none is zero. Exchanging `from` and `to` therefore gives the copy's gradient.
struct Rearrangement {
  Strided from;
  Strided to;
};

/// One loop of the copy, with its steps through memory.
struct CopyLoop {
  std::size_t size = 1;
  std::size_t from = 0;
  std::size_t to = 0;
};

/// Converts a distance in a sample's values, without padding, to a distance in the memory of `B`.
template <View B>
constexpr std::size_t distance_in(std::size_t values) {
  return (values / B::features * B::stride + values % B::features) * B::Layout::strip;
}

/// The loops that copy a strip of samples, the outermost first. The innermost loop uses packs if
/// its steps are 0 or 1. If the last two loops make a transposition, they use squares of packs.
template <Rearrangement R, View To, View From>
inline constexpr auto copy_loops = [] {
  FixedVector<CopyLoop, most_axes + 1> loops;
  const auto add = [&](CopyLoop next) {
    if (loops.count > 0 && loops.last().from == next.size * next.from &&
        loops.last().to == next.size * next.to) {
      loops.last() = {loops.last().size * next.size, next.from, next.to};
    } else if (next.size > 1) {
      loops.add(next);
    }
  };
  for (std::size_t axis = 0; axis < R.to.shape.rank; ++axis) {
    if (R.to.shape[axis] > 1) {
      add({R.to.shape[axis], distance_in<From>(R.from.strides[axis]),
           distance_in<To>(R.to.strides[axis])});
    }
  }
  if (To::Layout::strip > 1 || loops.count == 0) {
    add({To::Layout::strip, 1, 1});
    loops.count = std::max<std::size_t>(loops.count, 1);
  }
  const auto nearness = [](CopyLoop loop) { return loop.to == 1 ? 2 : loop.from == 1 ? 1 : 0; };
  std::sort(loops.items, loops.items + loops.count, [&](CopyLoop a, CopyLoop b) {
    return std::pair{nearness(a), b.to + b.from} < std::pair{nearness(b), a.to + a.from};
  });
  return loops;
}();

/// The widest pack that has no more than `Size` lanes, or else a single lane.
template <class T, std::size_t Lanes, std::size_t Size>
using PackWithin = simd::Pack<T, (Size < 4 ? 1 : std::min(Lanes, std::bit_floor(Size)))>;

template <CopyLoop Loop, bool Adds, std::size_t Lanes, class T>
TYPENET_INLINE constexpr void copy_line(T* to, const T* from) {
  using P = PackWithin<T, (Loop.to <= 1 && Loop.from <= 1 ? Lanes : 1), Loop.size>;
  constexpr std::size_t whole = Loop.size / P::lanes * P::lanes;
  [[maybe_unused]] P total = 0;
  const auto copy = [&](std::size_t i) {
    const P value = Loop.from == 0 ? P{*from} : P::load(from + i * Loop.from);
    if constexpr (Loop.to == 0) {
      total = total + value;
    } else {
      (Adds ? value + P::load(to + i * Loop.to) : value).store(to + i * Loop.to);
    }
  };
  TYPENET_UNROLL_BY(4)
  for (std::size_t i = 0; i < whole; i += P::lanes) {
    copy(i);
  }
  if constexpr (Loop.to == 0) {
    *to = fold_lanes(total, sum) + (Adds ? *to : 0);
  }
  if constexpr (whole < Loop.size && Adds) {
    copy_line<CopyLoop{Loop.size - whole, Loop.from, Loop.to}, Adds, Lanes>(
        to + whole * Loop.to, from + whole * Loop.from);
  } else if constexpr (whole < Loop.size) {
    copy(Loop.size - P::lanes);  // It overlaps the pack before it.
  }
}

/// Copies by transposing squares of packs. The source is contiguous along the loop `Down`, and the
/// destination along `Across`. Where the squares do not fit evenly, the last overlaps the one
/// before.
template <CopyLoop Down, CopyLoop Across, simd::AnyPack P, class T>
TYPENET_INLINE void copy_transposed(T* to, const T* from) {
  for (std::size_t down = 0; down < Down.size; down += P::lanes) {
    for (std::size_t across = 0; across < Across.size; across += P::lanes) {
      const std::size_t i = std::min(down, Down.size - P::lanes);
      const std::size_t j = std::min(across, Across.size - P::lanes);
      P square[P::lanes];
      TYPENET_UNROLL
      for (std::size_t k = 0; k < P::lanes; ++k) {
        square[k] = P::load(from + i + (j + k) * Across.from);
      }
      transpose(square);
      TYPENET_UNROLL
      for (std::size_t k = 0; k < P::lanes; ++k) {
        square[k].store(to + (i + k) * Down.to + j);
      }
    }
  }
}

/// Runs `Outer`, and within it the other loops.
template <bool Adds, std::size_t Lanes, CopyLoop Outer, CopyLoop... Inner, class T>
TYPENET_INLINE constexpr void run_copy_loops(T* to, const T* from) {
  constexpr CopyLoop next = std::array{Inner..., CopyLoop{}}[0];
  using Square = PackWithin<T, Lanes, std::min(Outer.size, next.size)>;
  if constexpr (sizeof...(Inner) == 0) {
    copy_line<Outer, Adds, Lanes>(to, from);
  } else if constexpr (sizeof...(Inner) == 1 && !Adds && Outer.from == 1 && next.to == 1 &&
                       next.from > 1 && Square::lanes > 1) {
    copy_transposed<Outer, next, Square>(to, from);
  } else {
    TYPENET_UNROLL_BY(1)
    for (std::size_t i = 0; i < Outer.size; ++i) {
      run_copy_loops<Adds, Lanes, Inner...>(to + i * Outer.to, from + i * Outer.from);
    }
  }
}

/// Applies `R` to each sample. A sample takes up `ToRows` rows of the block `to`, and `FromRows`
/// rows of the block `from`.
template <Rearrangement R, std::size_t ToRows, std::size_t FromRows, View To, View From>
TYPENET_INLINE constexpr void rearrange(To to, From from) {
  using Layout = typename To::Layout;
  static_assert(!Layout::across_rows || (ToRows == 1 && FromRows == 1));
  constexpr const auto& loops = copy_loops<R, To, From>;
  constexpr bool adds =
      std::ranges::any_of(loops, [](CopyLoop loop) { return loop.to == 0 && loop.size > 1; });
  constexpr bool fills = !adds && R.to.shape.count() == ToRows * To::features;
  // Padding is made zero too, since the next layer may compute with it.
  constexpr std::size_t first_zero = fills ? To::features / To::step * To::step : 0;

  for (std::size_t sample = 0; sample < round_up(to.count / ToRows, Layout::group);
       sample += Layout::strip) {
    for (std::size_t row = 0; row < ToRows; ++row) {
      for (std::size_t feature = first_zero; feature < To::features; feature += To::step) {
        to.put({sample * ToRows + row, feature}, 0);
      }
    }
    [&]<std::size_t... I>(std::index_sequence<I...>) TYPENET_FLATTEN {
      run_copy_loops<adds, Layout::lanes, copy_loops<R, To, From>[I]...>(
          to.address(sample * ToRows, 0) + distance_in<To>(R.to.offset),
          from.address(sample * FromRows, 0) + distance_in<From>(R.from.offset));
    }(std::make_index_sequence<loops.count>{});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
