// Copies rows of a matrix between a file's row-major order and a model's panels.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>

#include <typenet/layer/tensor.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// How many rows are copied at a time: few enough to stay in the cache from reading to packing.
inline constexpr std::size_t band_rows = 64;

/// A piece of a matrix, of up to `line` by `line` values, that lies within one panel.
struct Square {
  std::size_t d, depth, width;  // its first row in the panel, and its size there
  std::size_t packed, stride;   // where it begins in the model's array, and the panel's stride
  std::size_t flat, length;     // where it begins in the file's rows, and their length
  bool turned;                  // whether a row of the file is a column of the panel

  bool whole() const { return depth == line && width == line; }

  /// Calls `visit(row in the panel, index in the model's array, index in the file's rows)` for each
  /// value.
  void for_each_value(NumberFormat format, auto visit) const {
    for (std::size_t i = 0; i < depth; ++i) {
      const std::size_t to = packed + format.word_row(i) * stride;
      const std::size_t from = flat + (turned ? i : i * length);
      for (std::size_t j = 0; j < width; ++j)
        visit(d + i, to + j, from + (turned ? j * length : j));
    }
  }
};

/// Calls `visit` for each square of the `size` values that begin at the file's row `first_row`,
/// which must be a multiple of `line`. If `transposed`, the file's rows are the tensor's columns.
void for_each_square(const protocol::Tensor& tensor, bool transposed, std::size_t first_row,
                     std::size_t size, std::invocable<Square> auto visit) {
  const kernel::Panels panels = tensor.panels();
  const bool turned = tensor.along_rows() != transposed;
  const std::size_t length = transposed ? tensor.rows : tensor.columns;
  const std::size_t count = size / length;
  for (std::size_t column = 0; column < length; column += line) {
    for (std::size_t row = 0; row < count; row += line) {
      const std::size_t columns = std::min(line, length - column);
      const std::size_t rows = std::min(line, count - row);
      const std::size_t d = turned ? column : first_row + row;
      const std::size_t w = turned ? first_row + row : column;
      visit(Square{d, turned ? columns : rows, turned ? rows : columns,
                   tensor.offset + panels.position(tensor.format.word_row(d), w),
                   panels.stride(w - w % kernel::panel_width), row * length + column, length,
                   turned});
    }
  }
}

/// Copies a square of `line` by `line` values, and transposes it if `turned` is true.
template <simd::Real T>
TYPENET_INLINE void copy_square(const T* from, std::size_t from_stride, T* to,
                                std::size_t to_stride, bool turned) {
  using P = simd::Pack<T>;
  for (std::size_t row = 0; row < line; row += P::lanes) {
    for (std::size_t column = 0; column < line; column += P::lanes) {
      P packs[P::lanes];
      TYPENET_UNROLL
      for (std::size_t i = 0; i < P::lanes; ++i)
        packs[i] = P::load(from + (row + i) * from_stride + column);
      if (turned) simd::transpose(packs);
      T* const corner = to + (turned ? column * to_stride + row : row * to_stride + column);
      TYPENET_UNROLL
      for (std::size_t i = 0; i < P::lanes; ++i) packs[i].store(corner + i * to_stride);
    }
  }
}

template <simd::Real T, simd::Real Value>
void pack_rows(const protocol::Tensor& tensor, bool transposed, std::size_t first_row,
               std::span<const Value> rows, T* packed) {
  for_each_square(tensor, transposed, first_row, rows.size(), [&](const Square square) {
    if constexpr (std::same_as<T, Value>) {
      if (square.whole() && tensor.format.is_native()) {
        return copy_square(&rows[square.flat], square.length, packed + square.packed, square.stride,
                           square.turned);
      }
    }
    square.for_each_value(tensor.format, [&](std::size_t d, std::size_t to, std::size_t from) {
      tensor.format.insert(packed[to], d, rows[from]);
    });
  });
}

template <simd::Real T>
void unpack_rows(const protocol::Tensor& tensor, std::size_t first_row, const T* packed,
                 std::span<T> rows) {
  for_each_square(tensor, false, first_row, rows.size(), [&](const Square square) {
    if (square.whole() && tensor.format.is_native()) {
      return copy_square(packed + square.packed, square.stride, &rows[square.flat], square.length,
                         square.turned);
    }
    square.for_each_value(tensor.format, [&](std::size_t d, std::size_t from, std::size_t to) {
      rows[to] = tensor.format.extract(packed[from], d);
    });
  });
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
