// A network's tensors by name, apart from any model or file.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <typenet/core/number_format.hpp>
#include <typenet/io/file/element.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A double holds every value of every type of weight exactly.
using Numbers = std::vector<double>;

/// Returns `numbers[i]`, except that a single number is broadcast to every index.
inline double at(const Numbers& numbers, std::size_t i) {
  return numbers[numbers.size() == 1 ? 0 : i];
}

inline bool is_uniform(const Numbers& numbers) {
  return !numbers.empty() && std::ranges::count(numbers, numbers[0]) == std::ssize(numbers);
}

inline bool same_float(double a, double b) {
  return static_cast<float>(a) == static_cast<float>(b);
}

/// Whether the values are finite, and stay so when they are rounded to that format.
template <std::floating_point T>
bool can_hold(const std::vector<T>& values, NumberFormat format) {
  const auto overflows = [format](T value) { return format.overflows<T>(value); };
  return all_finite(values) && (format.is_native() || std::ranges::none_of(values, overflows));
}

struct Array {
  Shape shape;
  Numbers values;  // row-major
  const Element* element = &float32;
  bool unset = false;  // belongs to a scaling layer that is not yet calibrated
};

using Tensors = std::map<std::string, Array, std::less<>>;

/// A whole tensor, or some rows of a matrix. For a vector, one value may stand for all.
template <class T>
struct Part {
  const std::vector<T>& values;
  bool unset = false;
  std::size_t first_row = 0;  // a multiple of `band_rows`
  bool transposed = false;    // its rows are the tensor's columns
};

/// The transpose of a row-major matrix with this many rows.
template <class T>
std::vector<T> transposed(const std::vector<T>& matrix, std::size_t rows) {
  constexpr std::size_t band = 16;  // rows read side by side, so that writes fill cache lines
  const std::size_t columns = matrix.size() / rows;
  std::vector<T> result(matrix.size());
  for (std::size_t first = 0; first < rows; first += band) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = first; row < std::min(rows, first + band); ++row) {
        result[column * rows + row] = matrix[row * columns + column];
      }
    }
  }
  return result;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
