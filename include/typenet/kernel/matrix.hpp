// How a matrix lies in memory. It is the same on every target.
#pragma once

#include <algorithm>
#include <cstddef>

#include <typenet/core/sizes.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// The columns of one panel.
inline constexpr std::size_t panel_width = 64;

/// A matrix is `depth` rows of `width` values, cut into panels that lie one after another, so that
/// a tile reads its part in order. The last panel may be narrower. Its padding is zero.
struct Panels {
  std::size_t depth;
  std::size_t width;

  [[nodiscard]] constexpr std::size_t extent() const { return depth * detail::padded(width); }

  [[nodiscard]] constexpr std::size_t position(std::size_t d, std::size_t w) const {
    const std::size_t first = w / panel_width * panel_width;
    return first * depth + d * stride(first) + (w - first);
  }

  /// The distance between rows in the panel whose first column is `first`.
  [[nodiscard]] constexpr std::size_t stride(std::size_t first) const {
    return stride_of(std::min(width - first, panel_width));
  }

  /// A last panel is padded as the rows that it meets are.
  [[nodiscard]] constexpr std::size_t stride_of(std::size_t columns) const {
    return width > panel_width ? detail::round_up(columns, detail::line) : detail::padded(columns);
  }
};

/// Whether the packs of a matrix run along its outputs. With few outputs most lanes would be
/// padding, and it is quicker to run along the inputs and then fold each output's lanes.
constexpr bool along_outputs(std::size_t outputs, std::size_t inputs) {
  using detail::divide_up, detail::line;
  return inputs * divide_up(outputs, line) < outputs * (divide_up(inputs, line) + 2);
}

/// A view of a matrix as a map from inputs to outputs. With `Expands` the outputs are its width and
/// the inputs its depth; without, the reverse.
template <class T, std::size_t Depth, std::size_t Width, bool Expands>
struct Matrix {
  static constexpr Panels panels{Depth, Width};
  static constexpr std::size_t inputs = Expands ? Depth : Width;
  static constexpr std::size_t outputs = Expands ? Width : Depth;

  T* data;

  /// Calls f(panel's data, first column, Size<columns>, Size<stride>) for each panel.
  TYPENET_INLINE constexpr void for_each_panel(auto f) const {
    detail::for_each_run<Width, panel_width>([&](std::size_t first, auto columns) {
      f(data + first * Depth, first, columns, detail::Size<panels.stride_of(columns())>{});
    });
  }
};

template <class T, std::size_t Depth, std::size_t Width, bool Expands>
TYPENET_INLINE constexpr Matrix<T, Depth, Width, !Expands> transposed(
    Matrix<T, Depth, Width, Expands> matrix) {
  return {matrix.data};
}

/// A matrix's gradient. Nobody zeroes it: while it is `stale`, it is written and not added to.
template <class M>
struct MatrixGradient {
  M matrix;
  bool stale;
};

}  // namespace typenet::inline TYPENET_TARGET::kernel
