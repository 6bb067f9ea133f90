// The operators that only rearrange values, such as Reshape and Slice. On constants they are
// evaluated at once. On rows they either change only the shape, or pick some of the features.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <typenet/io/onnx/node.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline Values reshaped(Value value, Shape shape) {
  if (shape.size() > most_dimensions || count_of(shape) != count_of(value.shape)) {
    refuse({"it changes the number of values"});
  }
  if (value.numbers && !value.is_spelled_out() && shape != value.shape)
    refuse({"it reshapes a repeated constant"});
  value.shape = std::move(shape);
  return {std::move(value)};
}

inline Values read_identity(OnnxNode& node) { return {node.input(0)}; }

inline Values read_dropout(OnnxNode& node) {
  if (node.has_input(2) && node.numbers(2) != Numbers{0})
    refuse({"it is in training mode; call model.eval() before exporting"});
  return {node.input(0)};
}

inline Values read_constant(OnnxNode& node) {
  if (const auto tensor = node.attribute("value"))
    return {constant_value(node.file.read(tensor->child(field::attribute::t)))};
  for (const std::string_view name : {"value_float", "value_floats", "value_int", "value_ints"}) {
    if (!node.attribute(name)) continue;
    const Element& element = name.starts_with("value_int") ? int64 : float32;
    return {name.ends_with('s') ? list_value(node.list(name), element)
                                : constant_value({}, {node.real(name, 0)}, element)};
  }
  refuse({"it does not hold numbers"});
}

inline Values read_constant_of_shape(OnnxNode& node) {
  const auto given = node.attribute("value");
  const Array value = given ? node.file.read(given->child(field::attribute::t)) : Array{{1}, {0}};
  const Shape shape = node.integers("shape", 0);
  if (value.values.size() != 1 || shape.size() > most_dimensions)
    refuse({"its value or shape is not valid"});
  const std::int64_t count = node.input(0).from_open_shape ? 1 : count_of(shape);
  node.file.spend(count);
  return {constant_value(
      {shape, Numbers(static_cast<std::size_t>(count), value.values[0]), value.element})};
}

inline Values read_shape(OnnxNode& node) {
  const Shape& shape = node.input(0).shape;
  const auto bound = [&](std::int64_t index) {
    return shape.begin() + std::clamp<std::int64_t>(index < 0 ? index + std::ssize(shape) : index,
                                                    0, std::ssize(shape));
  };
  const auto begin = bound(node.integer("start", 0));
  Value result =
      list_value({begin, std::max(begin, bound(node.integer("end", std::ssize(shape))))}, int64);
  result.from_open_shape = count_of(shape) % any_size == 0;
  return {result};
}

inline Values read_flatten(OnnxNode& node) {
  const Value& value = node.input(0);
  const std::int64_t axis = node.integer("axis", 1) == value.rank() ? value.rank() : node.axis(1);
  const auto split = value.shape.begin() + axis;
  return reshaped(value,
                  {count_of({value.shape.begin(), split}), count_of({split, value.shape.end()})});
}

inline Values read_reshape(OnnxNode& node) {
  const Value& value = node.input(0);
  Shape shape = node.integers("shape", 1);
  if (node.integer("allowzero", 0) == 0) {
    for (std::size_t i = 0; i < std::min(shape.size(), value.shape.size()); ++i) {
      if (shape[i] == 0) shape[i] = value.shape[i];
    }
  }
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = count_of(value.shape) / std::max<std::int64_t>(count_of(shape), 1);
  }
  return reshaped(value, shape);
}

inline Values read_expand(OnnxNode& node) {
  const Value& value = node.input(0);
  return reshaped(value, broadcast(value.shape, node.integers("shape", 1)));
}

inline Values read_squeeze(OnnxNode& node) {
  const Value& value = node.input(0);
  Shape shape = value.shape;
  const Shape axes = node.integers("axes", 1);
  for (const std::int64_t axis : axes)
    shape[static_cast<std::size_t>(OnnxNode::from_front(axis, value.rank()))] = -1;
  std::erase(shape, axes.empty() ? 1 : -1);
  return reshaped(value, shape);
}

inline Values read_unsqueeze(OnnxNode& node) {
  Shape shape = node.input(0).shape;
  Shape axes = node.integers("axes", 1);
  if (axes.size() > most_dimensions) refuse({"it has too many axes"});
  for (std::int64_t& axis : axes)
    axis = OnnxNode::from_front(axis, std::ssize(shape) + std::ssize(axes));
  std::ranges::sort(axes);
  for (const std::int64_t axis : axes)
    shape.insert(shape.begin() + std::min<std::int64_t>(axis, std::ssize(shape)), 1);
  return reshaped(node.input(0), shape);
}

inline Values read_transpose(OnnxNode& node) {
  const Value& value = node.input(0);
  const Shape order = to_integers(node.list("perm"));
  if (!order.empty() && std::ranges::is_sorted(order)) return {value};
  if (!value.is_spelled_out() || value.numbers->empty() || value.rank() != 2)
    refuse({"it changes the order of the values"});
  node.file.spend(value.numbers->size());
  Value result = value;
  std::ranges::reverse(result.shape);
  result.numbers = std::make_shared<const Numbers>(
      transposed(*value.numbers, static_cast<std::size_t>(value.shape[0])));
  return {result};
}

/// scikit-learn writes the probabilities of two classes as Concat(1 - p, p).
inline Values read_both_probabilities(OnnxNode& node) {
  Value& p = node.input(node.inputs.size() - 1);
  const Step* other = node.input(0).step;
  const std::int64_t axis = node.axis(1);
  if (node.inputs.size() != 2 || other == nullptr || other->formula != "x - a" ||
      !other->operands[0].numbers || *other->operands[0].numbers != Numbers{1} ||
      other->operands[1].step != p.step || node.input(0).shape != p.shape ||
      expect_row(p, axis, axis + 1) != 1) {
    refuse({"it joins several values"});
  }
  Layer both{"Linear", {"1", "2"}};
  both.tensors = {{"weight", {{2, 1}, {-1, 1}}}, {"bias", {{2}, {1, 0}}}};
  Shape shape = p.shape;
  shape[static_cast<std::size_t>(axis)] = 2;
  return {node.add_step(both, p, shape, 2)};
}

inline Values read_concat(OnnxNode& node) {
  if (node.inputs.size() == 1) return {node.input(0)};
  if (!node.input(0).numbers) return read_both_probabilities(node);
  Numbers all;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (!node.input(i).numbers || node.input(i).rank() != 1) refuse({"it joins several values"});
    node.file.spend(node.numbers(i).size());
    all.insert(all.end(), node.numbers(i).begin(), node.numbers(i).end());
  }
  Value result = list_value(std::move(all), *node.input(0).element);
  result.from_open_shape = std::ranges::any_of(
      node.inputs, [](const auto& part) { return part && part->from_open_shape; });
  return {result};
}

/// Slices `value` from `begin` up to `end` along one axis. A negative index counts from the end.
inline Value take_range(OnnxNode& node, Value value, std::int64_t axis, std::int64_t begin,
                        std::int64_t end) {
  const auto index = static_cast<std::size_t>(OnnxNode::from_front(axis, value.rank()));
  const std::int64_t size = value.shape[index];
  begin = std::clamp<std::int64_t>(begin < 0 ? begin + size : begin, 0, size);
  end = std::clamp(end < 0 ? end + size : end, begin, size);
  if (end - begin == size && !node.identity.is_layer) return value;
  Shape shape = value.shape;
  shape[index] = end - begin;
  if (value.is_spelled_out() && value.rank() == 1) {
    node.file.spend(end - begin);
    value.numbers = std::make_shared<const Numbers>(value.numbers->begin() + begin,
                                                    value.numbers->begin() + end);
    value.shape = shape;
    return value;
  }
  if (begin == end) refuse({"it keeps no feature"});
  expect_row(value, static_cast<std::int64_t>(index), static_cast<std::int64_t>(index) + 1);
  return node.add_step({"Slice", {std::to_string(begin), std::to_string(end)}}, value, shape,
                       end - begin);
}

inline Values read_slice(OnnxNode& node) {
  const Shape begins = node.integers("starts", 1);
  const Shape ends = node.integers("ends", 2);
  const Shape axes = node.integers("axes", 3);
  if (begins.size() != ends.size() || (!axes.empty() && axes.size() != ends.size()))
    refuse({"its bounds and axes differ in number"});
  for (const std::int64_t stride : node.integers("steps", 4)) {
    if (stride != 1) refuse({"it has a step of ", stride});
  }
  Value value = node.input(0);
  for (std::size_t i = 0; i < begins.size(); ++i) {
    value = take_range(node, value, axes.empty() ? static_cast<std::int64_t>(i) : axes[i],
                       begins[i], ends[i]);
  }
  return {value};
}

inline Values read_split(OnnxNode& node) {
  const std::int64_t axis = node.axis(0);
  const std::int64_t size = node.input(0).shape[static_cast<std::size_t>(axis)];
  const auto parts = static_cast<std::int64_t>(node.outputs);
  Shape sizes = node.integers("split", 1);
  if (sizes.empty() && parts > 0) sizes.assign(node.outputs, (size + parts - 1) / parts);
  if (sizes.size() != node.outputs) refuse({"its sizes and outputs differ in number"});
  Values results;
  std::int64_t begin = 0;
  for (const std::int64_t part : sizes) {
    if (part < 0 || begin > size) refuse({"its sizes do not fit its input"});
    results.push_back(take_range(node, node.input(0), axis, begin, begin + part));
    begin += part;
  }
  return results;
}

inline Values read_gather(OnnxNode& node) {
  const std::int64_t axis = node.axis(0);
  const std::int64_t size = node.input(0).shape[static_cast<std::size_t>(axis)];
  const Shape indices = node.integers("indices", 1);
  if (indices.empty() || node.input(1).rank() > 1) refuse({"its indices are not a list"});
  const std::int64_t begin = indices[0] < 0 ? indices[0] + size : indices[0];
  for (std::int64_t next = begin; const std::int64_t index : indices) {
    if (next < 0 || next >= size || (index != next && index + size != next))
      refuse({"it picks features that are not neighbours, in order"});
    ++next;
  }
  Value value = take_range(node, node.input(0), axis, begin, begin + std::ssize(indices));
  if (node.input(1).rank() == 0) value.shape.erase(value.shape.begin() + axis);
  return {value};
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
