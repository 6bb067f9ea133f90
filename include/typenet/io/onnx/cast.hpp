// The operators that change the type of a value.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include <typenet/io/onnx/elementwise.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Whether `element`, an integer or boolean type, can hold `number` exactly.
inline bool holds_exactly(const Element& element, double number) {
  if (&element == &boolean_element) return number == 0 || number == 1;
  const bool is_signed = element.kind == Element::integer;
  const double limit = std::ldexp(1, static_cast<int>(element.bits) - (is_signed ? 1 : 0));
  // As a double, the largest 64-bit integer rounds up to `limit`. So does `limit - 1`, so it
  // passes.
  return number == std::trunc(number) && number >= (is_signed ? -limit : 0) && number <= limit - 1;
}

/// If `value` is Not(Less(u, 0)), returns u. Otherwise returns null.
inline const Value* operand_of_not_negative(const Value& value) {
  const Step* negation = value.step;
  if (negation == nullptr || negation->formula != "x == 0") return nullptr;
  const Step* less = negation->operands[0].step;
  if (less->formula != "x < a") return nullptr;
  const Value& bound = less->operands[1];
  const bool fits =
      bound.numbers && *bound.numbers == Numbers{0} && less->operands[0].shape == value.shape;
  return fits ? less->operands.data() : nullptr;
}

/// A cast of rows between float and double is ignored, since a model computes in one precision.
inline Values read_cast(OnnxNode& node) {
  Value value = node.input(0);
  const Element* to = node.operation == "CastLike"
                          ? node.input(1).element
                          : find_row(elements, &Element::code, node.integer("to", 0));
  if (to == nullptr || to->code == 0 || (to->is_real() && to->bits == 16))
    refuse({"it converts to a type of less precision"});
  if (to == value.element) return {value};
  if (value.numbers) node.file.spend(value.numbers->size());

  if (!to->is_real()) {
    const auto kept = [&](double number) { return holds_exactly(*to, number); };
    if (!value.numbers || !std::ranges::all_of(*value.numbers, kept))
      refuse({"it converts to integers"});
  } else if (value.numbers && to->bits < value.element->bits) {
    Numbers narrow = *value.numbers;
    for (double& number : narrow) number = rounded_to(*to, number);
    value.numbers = std::make_shared<const Numbers>(std::move(narrow));
  } else if (const Value* u = operand_of_not_negative(value);
             u != nullptr && node.file.opset() < 12) {
    // These opsets have no GreaterOrEqual, so this is how Step is exported. It is read as Step,
    // although for NaN the file gives 1 where Step, and the exported model, give 0.
    value = apply(node, "x >= 0", {*u});
  }
  value.element = to;
  return {value};
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
