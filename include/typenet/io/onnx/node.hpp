// One node of the graph as an operator's reader sees it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/onnx/file.hpp>
#include <typenet/io/onnx/step.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Values = std::vector<Value>;

inline Value constant_value(Shape shape, Numbers numbers, const Element& element = float32) {
  return {std::move(shape), nullptr, std::make_shared<const Numbers>(std::move(numbers)), &element};
}

inline Value constant_value(Array array) {
  return constant_value(std::move(array.shape), std::move(array.values), *array.element);
}

inline Value list_value(Numbers numbers, const Element& element = float32) {
  Shape shape{std::ssize(numbers)};
  return constant_value(std::move(shape), std::move(numbers), element);
}

/// Clamps to plus or minus 2^60, since exporters write "to the end" as the largest int64.
inline Shape to_integers(const Numbers& numbers) {
  if (!all_finite(numbers)) refuse({"an index is not finite"});
  Shape integers;
  for (const double number : numbers)
    integers.push_back(static_cast<std::int64_t>(std::clamp(number, -0x1p60, 0x1p60)));
  return integers;
}

inline Shape broadcast(Shape shape, Shape other) {
  if (shape.size() < other.size()) std::swap(shape, other);
  for (auto size = shape.end() - std::ssize(other); const std::int64_t given : other) {
    if (given != 1 && *size != 1 && given != *size)
      refuse({"the shapes of its inputs do not agree"});
    if (given != 1) *size = given;
    ++size;
  }
  return shape;
}

struct OnnxNode {
  OnnxFile& file;
  StepList& steps;
  std::string_view operation;
  Step identity;  // the label and flags that each step made for this node starts with
  std::vector<Message> attributes{};
  std::vector<std::optional<Value>> inputs{};
  std::size_t outputs = 0;

  bool has_input(std::size_t index) const { return index < inputs.size() && inputs[index]; }

  Value& input(std::size_t index) {
    if (index < inputs.size()) {
      if (auto& value = inputs[index]) return *value;
    }
    refuse({"its input ", index, " is missing"});
  }

  const Numbers& numbers(std::size_t index) {
    const Value& value = input(index);
    if (!value.is_spelled_out()) refuse({"its input ", index, " is not a constant"});
    return *value.numbers;
  }

  std::optional<Message> attribute(std::string_view name) const {
    for (const Message& candidate : attributes) {
      if (candidate.text(field::attribute::name) == name) return candidate;
    }
    return std::nullopt;
  }

  /// The numbers of an attribute of any kind; none if it is absent.
  Numbers list(std::string_view name) const {
    namespace tag = field::attribute;
    const Message found = attribute(name).value_or(Message{});
    Numbers all = found.reals(found.has(tag::f) ? tag::f : tag::floats, float32);
    for (const std::int64_t number : found.integers(found.has(tag::i) ? tag::i : tag::ints))
      all.push_back(static_cast<double>(number));
    file.spend(all.size());
    return all;
  }

  /// The attribute's number, or `absent` if the node has no such attribute. An attribute without a
  /// value is 0, since a protobuf writer may leave out a field that is zero.
  double real(std::string_view name, double absent) const {
    const Numbers all = list(name);
    if (!all_finite(all)) refuse({"its ", name, " is not finite"});
    return !all.empty() ? all[0] : attribute(name) ? 0 : absent;
  }

  std::int64_t integer(std::string_view name, std::int64_t absent) const {
    return to_integers({real(name, static_cast<double>(absent))})[0];
  }

  std::string_view text(std::string_view name, std::string_view absent) const {
    const auto found = attribute(name);
    return found ? found->text(field::attribute::s) : absent;
  }

  /// Integers that were an attribute in early opsets and are an input in later ones.
  Shape integers(std::string_view name, std::size_t index) {
    Shape all = to_integers(has_input(index) ? numbers(index) : list(name));
    file.spend(all.size());
    return all;
  }

  /// The attribute "axis" as an index into the first input's shape. A negative axis counts from the
  /// end, so -1 becomes the last index.
  std::int64_t axis(std::int64_t absent) {
    return from_front(integer("axis", absent), input(0).rank());
  }

  static std::int64_t from_front(std::int64_t axis, std::int64_t rank) {
    if (axis < -rank || axis >= rank) refuse({"its axis ", axis, " does not exist"});
    return axis < 0 ? axis + rank : axis;
  }

  /// Adds a step of this node, whose result has the given shape and rows of that width.
  Value add_step(Values operands, Shape shape, std::int64_t width) const {
    file.spend(64);
    for (const Value& operand : operands) {
      // Integer rows are refused. Computed booleans are allowed, since the DSL has them as 0 and 1.
      if (operand.step != nullptr && !operand.element->is_real() &&
          (operand.element != &boolean_element || operand.step == operand.step->input)) {
        refuse({"it works on integers"});
      }
      if (operand.from_open_shape) refuse({"it depends on the number of rows"});
    }
    const Element* element = operands[0].element;
    Step step = identity;
    step.operands = std::move(operands);
    step.width = width;
    return {std::move(shape), steps.add(std::move(step)), nullptr, element};
  }

  Value add_step(Layer layer, const Value& x, Shape shape, std::int64_t width) const {
    Value result = add_step({x}, std::move(shape), width);
    result.step->layer = std::move(layer);
    return result;
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
