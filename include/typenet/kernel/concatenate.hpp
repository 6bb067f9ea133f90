#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// Writes the strip at `row` of each part to `out`, side by side from feature `Begin` on. One pack
/// of `out` may take values from several parts. `unfinished` holds the lanes that earlier parts
/// have given to the pack in which `Begin` lies.
template <std::size_t Begin, View Out, View Part>
TYPENET_INLINE constexpr void write_parts(Out out, std::size_t row, typename Out::Pack unfinished,
                                          Part part, View auto... others) {
  using P = typename Out::Pack;
  constexpr std::size_t step = Out::step;
  constexpr std::size_t filled = Begin % step;
  constexpr std::size_t head = std::min(Part::features, (step - filled) % step);
  constexpr std::size_t tail = (Part::features - head) % step;
  if constexpr (head > 0) {
    unfinished = simd::shuffle<simd::Append<step, filled>>(
        unfinished, P::template load_first<head>(part.address(row, 0)));
    if constexpr (filled + head == step) {
      out.put({row, Begin - filled}, unfinished);
    }
  }
  TYPENET_UNROLL_BY(2)
  for (std::size_t feature = head; feature != Part::features - tail; feature += step) {
    out.put({row, Begin + feature}, P::load(part.address(row, feature)));
  }
  if constexpr (tail > 0) {
    unfinished = P::template load_first<tail>(part.address(row, Part::features - tail));
  }
  if constexpr (sizeof...(others) > 0) {
    write_parts<Begin + Part::features>(out, row, unfinished, others...);
  } else if constexpr (Out::features % step != 0) {
    out.put({row, Out::features / step * step}, unfinished);
  }
}

/// Writes blocks side by side to `out`. It reads nothing past their last features.
template <class Out, View... Parts>
TYPENET_INLINE constexpr void concatenate(Out out, Parts... parts) {
  if constexpr (Wanted<Out>) {
    static_assert((Parts::features + ...) == Out::features,
                  "the parts together must be as wide as what they are written to");
    using Layout = typename Out::Layout;
    for (std::size_t row = 0; row < round_up(out.count, Layout::group); row += Layout::strip) {
      write_parts<0>(out, row, 0, parts...);
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
