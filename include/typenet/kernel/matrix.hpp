// How a matrix lies in memory. It is the same on every target.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include <typenet/core/sizes.hpp>
#include <typenet/core/thresholds.hpp>
#include <typenet/kernel/grid.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// The columns of one panel.
inline constexpr std::size_t panel_width = 64;

/// A matrix is `depth` rows of `width` values. Its columns are cut into *panels*, which are stored
/// one after another, so that a tile reads memory in order. The last panel may be narrower than the
/// others. Its padding is zero.
struct Panels {
  std::size_t depth;
  std::size_t width;

  [[nodiscard]] constexpr std::size_t extent() const { return depth * padded(width); }

  [[nodiscard]] constexpr std::size_t position(std::size_t d, std::size_t w) const {
    const std::size_t first = w / panel_width * panel_width;
    return first * depth + d * stride(first) + (w - first);
  }

  /// The distance between rows in the panel whose first column is `first`.
  [[nodiscard]] constexpr std::size_t stride(std::size_t first) const {
    return stride_of(std::min(width - first, panel_width));
  }

  /// The distance between rows in a panel of this many columns. The last panel is padded so that
  /// the panels together are `padded(width)` wide, like a block's row of `width` features.
  [[nodiscard]] constexpr std::size_t stride_of(std::size_t columns) const {
    return width > panel_width ? round_up(columns, line) : padded(columns);
  }
};

/// Whether to store a matrix with its outputs side by side in a pack. With few outputs most lanes
/// would then be padding. It is quicker to put the inputs side by side, and add up the lanes of
/// each output at the end.
constexpr bool along_outputs(std::size_t outputs, std::size_t inputs) {
  return inputs * divide_up(outputs, line) < outputs * (divide_up(inputs, line) + 2);
}

/// One panel of a matrix: its columns from `first` on.
template <class T, std::size_t Columns, std::size_t Stride, NumberFormat Format>
struct Panel {
  static constexpr std::size_t columns = Columns;
  static constexpr std::size_t stride = Stride;

  T* data;
  std::size_t first;

  /// The panel as a tile's operand. Element (i, j) is in row `row + i`, column `column + j * Step`.
  template <std::size_t Step, class Row>
  [[nodiscard]] TYPENET_INLINE constexpr auto grid(Row row, std::size_t column) const {
    const Grid words{data + Format.word_row(row) * Stride + column, Size<Stride>{}, Size<Step>{}};
    using Narrow = NarrowGrid<Format, std::remove_const_t<decltype(words)>, Row>;
    if constexpr (Format.is_native()) {
      return words;
    } else if constexpr (std::same_as<Row, Size<0>>) {
      return Narrow{words, row};
    } else {
      return Narrow{words, row % Narrow::unit};
    }
  }
};

/// A view of a stored matrix as a function from inputs to outputs. With `Expands`, each stored row
/// belongs to an input and each column to an output. Without it, each row belongs to an output.
template <class T, std::size_t Depth, std::size_t Width, bool Expands,
          NumberFormat Format = NumberFormat{}>
struct Matrix {
  static constexpr bool expands = Expands;
  static constexpr std::size_t depth = Depth;
  static constexpr std::size_t width = Width;
  static constexpr std::size_t inputs = Expands ? Depth : Width;
  static constexpr std::size_t outputs = Expands ? Width : Depth;
  static constexpr Panels panels{divide_up(Depth, Format.rows_per_word()), Width};

  T* data;

  template <std::size_t Columns>
  [[nodiscard]] TYPENET_INLINE constexpr Panel<T, Columns, panels.stride_of(Columns), Format> panel(
      std::size_t first) const {
    return {data + first * panels.depth, first};
  }

  TYPENET_INLINE constexpr void for_each_panel(auto f) const {
    for_each_run<Width, panel_width>([&]<std::size_t Columns>(std::size_t first, Size<Columns>)
                                         TYPENET_FLATTEN { f(panel<Columns>(first)); });
  }

  friend constexpr Matrix<T, Depth, Width, !Expands, Format> transposed(Matrix matrix) {
    return {matrix.data};
  }
};

/// Whether a matrix of `extent` numbers counts as large. No separate pass zeroes the gradient of a
/// large matrix or checks its values: the tiles that write it do both.
constexpr bool is_large(std::size_t extent) { return extent > threshold::small_gradient; }

/// A gradient is *moderate* if it is smaller in size than 2 to this power, about 1e9. An optimiser
/// can square such a number, or divide it by its eps, and be sure not to overflow.
inline constexpr int moderate_exponent = 30;

/// Where to accumulate a matrix's gradient. If `stale` is set, the memory holds old values, which
/// are to be overwritten and not added to.
template <class M>
struct MatrixGradient {
  M matrix;
  bool stale;
  bool* doubtful;  ///< Optional. Set if the matrix is large and its gradient may not be moderate.

  void doubt() const {
    if (doubtful != nullptr) {
      *doubtful = true;
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
