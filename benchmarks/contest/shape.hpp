// A dense network, described by a name such as "3-4-1_relu_sigmoid": its widths, the activation
// between its layers and, if there is one, that after the last.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace bench {

enum class Function { identity, relu, tanh, sigmoid, elu };

/// Serves as a template argument too.
struct Shape {
  std::array<std::size_t, 9> widths{};
  std::size_t layers = 0;
  Function hidden = Function::identity;
  Function last = Function::identity;

  [[nodiscard]] constexpr std::size_t inputs() const { return widths[0]; }
  [[nodiscard]] constexpr std::size_t outputs() const { return widths[layers]; }
  [[nodiscard]] constexpr std::size_t widest() const { return std::ranges::max(widths); }
  [[nodiscard]] constexpr Function after(std::size_t layer) const {
    return layer + 1 == layers ? last : hidden;
  }
};

/// Removes and returns the text before the first separator.
constexpr std::string_view take(std::string_view& text, char separator) {
  const auto size = static_cast<std::size_t>(std::ranges::find(text, separator) - text.begin());
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(std::min(size + 1, text.size()));
  return word;
}

constexpr Function parse_function(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"", "relu", "tanh", "sigmoid", "elu"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument("unknown activation");
  return static_cast<Function>(found - names.begin());
}

constexpr Shape parse_shape(std::string_view name) {
  Shape shape;
  std::size_t count = 0;
  for (std::string_view widths = take(name, '_'); !widths.empty(); ++count) {
    std::size_t& width = shape.widths.at(count);
    for (const char digit : take(widths, '-')) {
      if (digit < '0' || digit > '9') throw std::invalid_argument("a width is not a number");
      width = 10 * width + static_cast<std::size_t>(digit - '0');
    }
  }
  if (count < 2) throw std::invalid_argument("a net has at least two widths");
  shape.layers = count - 1;
  shape.hidden = parse_function(take(name, '_'));
  shape.last = parse_function(name);
  return shape;
}

}  // namespace bench
