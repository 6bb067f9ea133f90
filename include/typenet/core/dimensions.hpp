// The sizes of up to four axes, and where the values of such a shape lie in a flat range.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

inline constexpr std::size_t most_axes = 4;

/// A shape as a value, which can also be a template argument.
struct Dimensions {
  std::size_t sizes[most_axes]{};
  std::size_t rank = 0;

  constexpr Dimensions() = default;

  /// Sizes past the fourth are dropped. The layer that was given them reports the mistake.
  constexpr Dimensions(std::initializer_list<std::size_t> given) {
    for (const std::size_t size : given) {
      if (rank < most_axes) {
        sizes[rank++] = size;
      }
    }
  }

  constexpr bool operator==(const Dimensions&) const = default;
  constexpr std::size_t operator[](std::size_t axis) const { return sizes[axis]; }
  [[nodiscard]] constexpr const std::size_t* begin() const { return sizes; }
  [[nodiscard]] constexpr const std::size_t* end() const { return sizes + rank; }
  [[nodiscard]] constexpr std::size_t last() const { return rank > 0 ? sizes[rank - 1] : 1; }

  /// The number of values in the axes from `first` on.
  [[nodiscard]] constexpr std::size_t count(std::size_t first = 0) const {
    std::size_t product = 1;
    for (std::size_t axis = first; axis < rank; ++axis) {
      product *= sizes[axis];
    }
    return product;
  }

  /// An axis counts from 0 at the front, or from -1 at the back.
  [[nodiscard]] constexpr bool has_axis(int axis) const {
    return axis >= -static_cast<int>(rank) && axis < static_cast<int>(rank);
  }

  /// Converts an axis that may be negative to an index from the front. An axis that does not exist
  /// gives the last index.
  [[nodiscard]] constexpr std::size_t index_of(int axis) const {
    const int all = static_cast<int>(rank);
    return static_cast<std::size_t>(has_axis(axis) ? (axis + all) % all : all - 1);
  }

  [[nodiscard]] constexpr Dimensions with(std::size_t axis, std::size_t size) const {
    Dimensions changed = *this;
    changed.sizes[axis] = size;
    return changed;
  }
};

/// The axes of a shape in some order, the outermost first.
using AxisOrder = std::array<std::size_t, most_axes>;

inline constexpr AxisOrder row_major{0, 1, 2, 3};

/// Where the values of a shape lie in a flat range: the one at index (i, j, ...) is at
/// offset + i * strides[0] + j * strides[1] + ..., as in NumPy. To slice, permute or broadcast a
/// value is only to change these numbers.
struct Strided {
  Dimensions shape;
  std::size_t strides[most_axes]{};
  std::size_t offset = 0;

  /// The strides of values that lie end to end, with their axes in `order`.
  static constexpr Strided dense(const Dimensions& shape, const AxisOrder& order = row_major) {
    Strided result{shape};
    for (std::size_t i = shape.rank, stride = 1; i-- > 0; stride *= shape[order[i]]) {
      result.strides[order[i]] = stride;
    }
    return result;
  }

  /// Axis i of the result is axis order[i] of this.
  [[nodiscard]] constexpr Strided permuted(const AxisOrder& order) const {
    Strided result = *this;
    for (std::size_t i = 0; i < shape.rank; ++i) {
      result.shape.sizes[i] = shape[order[i]];
      result.strides[i] = strides[order[i]];
    }
    return result;
  }

  /// Repeats the values along axes that have size 1 here, or that are missing at the front.
  [[nodiscard]] constexpr Strided broadcast(const Dimensions& to) const {
    Strided result{to, {}, offset};
    for (std::size_t i = 0; i < shape.rank; ++i) {
      result.strides[to.rank - shape.rank + i] = shape[i] == 1 ? 0 : strides[i];
    }
    return result;
  }

  /// The axes from the largest stride to the smallest, except that `innermost`, if given, is last.
  [[nodiscard]] constexpr AxisOrder order(std::size_t innermost = most_axes) const {
    AxisOrder axes = row_major;
    for (std::size_t i = 1; i < shape.rank; ++i) {
      for (std::size_t j = i; j > 0 && axes[j] != innermost; --j) {
        if (axes[j - 1] == innermost || strides[axes[j - 1]] < strides[axes[j]]) {
          std::swap(axes[j - 1], axes[j]);
        }
      }
    }
    return axes;
  }

  /// Whether the values, in row-major order, are runs of `length` that begin `apart` from each
  /// other.
  [[nodiscard]] constexpr bool lies_in_runs(std::size_t length, std::size_t apart) const {
    for (std::size_t axis = 0; axis < shape.rank; ++axis) {
      const std::size_t inner = shape.count(axis + 1);
      const bool within_a_run = length % (inner * shape[axis]) == 0;
      if (shape[axis] == 1 || ((within_a_run || length == apart) && strides[axis] == inner)) {
        continue;
      }
      if (inner % length != 0 || strides[axis] != inner / length * apart) {
        return false;
      }
    }
    return true;
  }

  /// Suppose that the flat range is cut into rows of `width`. This says whether steps along the
  /// axes move only by whole rows and within a row, and never wrap round from the end of one row to
  /// the start of the next. Only then do strides still work when the rows are padded.
  [[nodiscard]] constexpr bool respects_rows_of(std::size_t width) const {
    std::size_t furthest = offset % width;
    for (std::size_t axis = 0; axis < shape.rank; ++axis) {
      furthest += (shape[axis] - 1) * (strides[axis] % width);
    }
    return furthest < width;
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
