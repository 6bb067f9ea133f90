// What a layer says of its tensors. A network's tensors lie in one array of numbers, and a table of
// these tells where. Whatever visits all tensors is a loop over that table.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <typenet/core/dimensions.hpp>
#include <typenet/core/error.hpp>
#include <typenet/core/name.hpp>
#include <typenet/kernel/matrix.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

enum class Role : std::uint8_t {
  trained,
  scaling,  ///< Fitted to data. A mark beside it says whether it has been.
  running,  ///< Each update moves it towards what `backward` left in its gradient.
  counter,  ///< Counts the updates, as an integer.
};

struct Tensor {
  detail::Name name{};
  Role role = Role::trained;
  detail::Dimensions shape{};  ///< As files and PyTorch have it.
  /// A matrix lies in panels, for `multiply`. Any other tensor lies in order, as one row.
  bool is_matrix = false;
  std::size_t rows = 1;
  std::size_t columns = 1;
  std::size_t extent = detail::line;  ///< The numbers that it takes up, with padding.
  double fill = 0;                    ///< Its first value, if `fan_in` is 0.
  std::size_t fan_in = 0;             ///< If not 0, it is drawn at random for this many inputs.
  double momentum = 0;
  std::size_t mark = 0;  ///< The distance from `offset` to a scaling layer's mark.

  // These are set when a network's table is made.
  std::size_t offset = 0;
  detail::NumberFormat format{};
  bool frozen = false;  ///< Training leaves it as it is.

  /// Whether an optimiser changes it.
  [[nodiscard]] constexpr bool learns() const { return role == Role::trained && !frozen; }

  [[nodiscard]] constexpr std::size_t size() const { return rows * columns; }

  [[nodiscard]] constexpr bool along_rows() const {
    return is_matrix && detail::kernel::along_outputs(rows, columns);
  }

  [[nodiscard]] constexpr detail::kernel::Panels panels() const {
    return {detail::divide_up(along_rows() ? columns : rows, format.rows_per_word()),
            along_rows() ? rows : columns};
  }

  [[nodiscard]] constexpr std::size_t position(std::size_t row, std::size_t column) const {
    return offset +
           panels().position(format.word_row(depth(row, column)), along_rows() ? row : column);
  }

  /// This tensor in a model whose matrices have that format. Vectors are always native.
  [[nodiscard]] constexpr Tensor in_format(detail::NumberFormat of_matrices) const {
    Tensor tensor = *this;
    if (is_matrix) {
      tensor.format = of_matrices;
      tensor.extent = detail::round_up(tensor.panels().extent(), detail::line);
    }
    return tensor;
  }

  /// Value `i` in row-major order, from a network's array.
  template <class T>
  [[nodiscard]] constexpr double read(const T* values, std::size_t i) const {
    const T* const at = values + position(i / columns, i % columns);
    const auto value = static_cast<double>(format.extract(*at, depth(i / columns, i % columns)));
    return role == Role::counter ? value + static_cast<double>(at[1]) * carry : value;
  }

  /// Sets each value to `source(i)`, called in row-major order, and marks a scaling layer as set.
  template <class T>
  constexpr void write(T* values, auto source) const {
    if (role == Role::counter) {
      const auto count = static_cast<std::int64_t>(source(std::size_t{0}));
      const std::int64_t carries = count / carry;
      values[offset] = static_cast<T>(count % carry);
      values[offset + 1] = static_cast<T>(carries);
      return;
    }
    const Tensor self = *this;  // A copy, which the stores below cannot change.
    for (std::size_t row = 0; row < self.rows; ++row) {
      for (std::size_t column = 0; column < self.columns; ++column) {
        self.format.insert(values[self.position(row, column)], self.depth(row, column),
                           source(row * self.columns + column));
      }
    }
    if (role == Role::scaling) {
      values[offset + mark] = 1;
    }
  }

  template <class T>
  [[nodiscard]] constexpr bool is_unset(const T* values) const {
    return role == Role::scaling && values[offset + mark] == 0;
  }

 private:
  [[nodiscard]] constexpr std::size_t depth(std::size_t row, std::size_t column) const {
    return along_rows() ? column : row;
  }

  // A counter is two digits, since one float stops counting here.
  static constexpr std::int64_t carry = 1 << 24;
};

/// A trained matrix, drawn as `nn.Linear` draws its weight.
constexpr Tensor matrix(std::string_view name, std::size_t outputs, std::size_t inputs) {
  Tensor tensor{.name = name,
                .shape = {outputs, inputs},
                .is_matrix = true,
                .rows = outputs,
                .columns = inputs,
                .fan_in = inputs};
  tensor.extent = detail::round_up(tensor.panels().extent(), detail::line);
  return tensor;
}

/// A trained tensor of that shape that starts as `fill`. A layer sees it as one vector.
constexpr Tensor parameter(std::string_view name, detail::Dimensions shape, double fill) {
  return {.name = name,
          .shape = shape,
          .columns = shape.count(),
          .extent = detail::round_up(shape.count(), detail::line),
          .fill = fill};
}

/// A trained vector that starts as `fill`.
constexpr Tensor parameter(std::string_view name, std::size_t size, double fill) {
  return parameter(name, detail::Dimensions{size}, fill);
}

/// A trained vector, drawn as `nn.Linear` draws its bias.
constexpr Tensor bias(std::string_view name, std::size_t outputs, std::size_t inputs) {
  Tensor tensor = parameter(name, outputs, 0);
  tensor.fan_in = inputs;
  return tensor;
}

constexpr Tensor running(std::string_view name, std::size_t size, double fill, double momentum) {
  Tensor tensor = parameter(name, size, fill);
  tensor.role = Role::running;
  tensor.momentum = momentum;
  return tensor;
}

constexpr Tensor counter(std::string_view name) { return {.name = name, .role = Role::counter}; }

/// The two vectors of a scaling layer, followed by the mark that they share.
constexpr std::array<Tensor, 2> scaling(Tensor first, Tensor second) {
  first.role = second.role = Role::scaling;
  second.mark = detail::padded(second.columns);
  second.extent = detail::round_up(second.mark + 1, detail::line);
  first.mark = first.extent + second.mark;
  return {first, second};
}

}  // namespace typenet::inline TYPENET_TARGET::protocol

namespace typenet::inline TYPENET_TARGET::detail {

/// Lays tensors end to end, with the matrices in that format.
template <std::size_t N>
constexpr std::array<protocol::Tensor, N> laid_out(std::array<protocol::Tensor, N> tensors,
                                                   NumberFormat format = {}) {
  std::size_t offset = 0;
  for (protocol::Tensor& tensor : tensors) {
    tensor = tensor.in_format(format);
    tensor.offset = offset;
    offset += tensor.extent;
  }
  return tensors;
}

/// The sum of `measure(tensor)`.
constexpr std::size_t sum_over_tensors(const auto& tensors, auto measure) {
  std::size_t sum = 0;
  for (const protocol::Tensor& tensor : tensors) {
    sum += measure(tensor);
  }
  return sum;
}

constexpr std::size_t extent_of(const auto& tensors) {
  return sum_over_tensors(tensors, [](const protocol::Tensor& tensor) { return tensor.extent; });
}

constexpr std::size_t values_with(protocol::Role role, const auto& tensors) {
  return sum_over_tensors(
      tensors, [role](const protocol::Tensor& t) { return t.role == role ? t.size() : 0; });
}

template <simd::Real T>
bool tensors_are_finite(std::span<const protocol::Tensor> tensors, const T* values) {
  using P = simd::Pack<T>;
  return std::ranges::all_of(tensors, [values](const protocol::Tensor& tensor) {
    for (std::size_t row = 0; row < tensor.format.rows_per_word(); ++row) {
      const auto numbers = [&](P words) { return tensor.format.extract(words, row); };
      if (!simd::all_finite<P>(values + tensor.offset, tensor.extent, numbers)) {
        return false;
      }
    }
    return true;
  });
}

/// Returns `value`. Throws if it is finite but would round to infinity in this tensor of a model of
/// `T`.
template <simd::Real T, simd::Arithmetic Value>
constexpr Value expect_representable(const protocol::Tensor& tensor, Value value) {
  const auto exact = static_cast<double>(value);
  if (simd::is_finite(exact) && tensor.format.overflows<T>(exact)) {
    fail("the value %g is too large for \"%s\", which holds numbers as %s", exact,
         tensor.name.c_str(), tensor.format.name<T>());
  }
  return value;
}

/// The index of the first tensor of that name, or else the table's size.
constexpr std::size_t find_tensor(const auto& tensors, std::string_view name) {
  std::size_t i = 0;
  while (i < tensors.size() && tensors[i].name.view() != name) {
    ++i;
  }
  return i;
}

}  // namespace typenet::inline TYPENET_TARGET::detail
