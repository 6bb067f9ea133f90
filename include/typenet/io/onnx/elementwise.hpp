// The operators that work on each value alone, and the mean of a row.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/activation.hpp>
#include <typenet/io/onnx/node.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct ElementwiseOperator {
  struct Attribute {
    std::string_view name;
    double absent;
  };

  std::string_view name;
  std::size_t inputs;
  std::string_view formula;  // x, a and b are its inputs, then its attributes
  std::array<Attribute, 2> attributes{};
};

inline constexpr auto elementwise_operators = std::to_array<ElementwiseOperator>({
    {"Add", 2, "x + a"},
    {"Sum", 2, "x + a"},
    {"Sub", 2, "x - a"},
    {"Mul", 2, "x * a"},
    {"Div", 2, "x / a"},
    {"Min", 2, "min(x, a)"},
    {"Max", 2, "max(x, a)"},
    {"Less", 2, "x < a"},
    {"LessOrEqual", 2, "x <= a"},
    {"Greater", 2, "x > a"},
    {"GreaterOrEqual", 2, "x >= a"},
    {"Equal", 2, "x == a"},
    {"Not", 1, "x == 0"},
    {"And", 2, "x * a"},
    {"Or", 2, "max(x, a)"},
    {"Where", 3, "where(x, a, b)"},
    {"Neg", 1, "-x"},
    {"Abs", 1, "abs(x)"},
    {"Reciprocal", 1, "1 / x"},
    {"Sqrt", 1, "sqrt(x)"},
    {"Exp", 1, "exp(x)"},
    {"Log", 1, "log(x)"},
    {"Sin", 1, "sin(x)"},
    {"Cos", 1, "cos(x)"},
    {"Erf", 1, "erf(x)"},
    {"Erfc", 1, "1 - erf(x)"},  // not in the standard, but tf2onnx writes it for GELU
    {"Tanh", 1, "tanh(x)"},
    {"Sigmoid", 1, "sigmoid(x)"},
    {"Softplus", 1, "softplus(x)"},
    {"Softsign", 1, "x / (1 + abs(x))"},
    {"Relu", 1, "max(x, 0)"},
    {"PRelu", 2, "where(x < 0, a * x, x)"},
    {"LeakyRelu", 1, "where(x < 0, a * x, x)", {{{"alpha", 0.01}}}},
    {"Elu", 1, "where(x < 0, a * expm1(x), x)", {{{"alpha", 1}}}},
    {"Celu", 1, "where(x < 0, a * expm1(x / a), x)", {{{"alpha", 1}}}},
    {"Selu",
     1,
     "b * where(x < 0, a * expm1(x), x)",
     {{{"alpha", 1.6732632F}, {"gamma", 1.050701F}}}},
    {"HardSigmoid", 1, "min(max(a * x + b, 0), 1)", {{{"alpha", 0.2}, {"beta", 0.5}}}},
    {"HardSwish", 1, "x * min(max(x / 6 + 0.5, 0), 1)"},
    {"Mish", 1, "x * tanh(softplus(x))"},
    {"Swish", 1, "x * sigmoid(a * x)", {{{"alpha", 1}}}},
});

/// The type of a formula's result. It is boolean for a comparison, the type of the branches for
/// `Where`, and otherwise the type of the first input.
inline const Element& result_element(std::string_view formula, const Values& operands) {
  const Formula parsed = parse_formula(formula, std::array<Formula, 3>{});
  if (parsed.primitive != nullptr && parsed.primitive->compares()) return boolean_element;
  return *operands[formula == "where(x, a, b)" ? 1 : 0].element;
}

/// Works out an operator on constants, and rounds the result to its type as the graph would.
inline Value fold(OnnxNode& node, std::string_view formula, const Values& operands,
                  const Shape& shape) {
  std::vector<Formula> variables;
  std::int64_t most = 1;
  for (const Value& operand : operands) {
    const std::int64_t count = std::ssize(*operand.numbers);
    const bool fits = count == 1 || count == count_of(shape) ||
                      (count == shape.back() && count == operand.shape.back());
    if (count == 0 || !fits || (most != 1 && count != 1 && count != most))
      refuse({"it combines constants of different shapes"});
    most = std::max(most, count);
    node.file.spend(count);
    variables.push_back({Formula::constant, *operand.numbers});
  }
  Numbers numbers = fold_constants(parse_formula(formula, variables));
  const Element& element = result_element(formula, operands);
  for (double& number : numbers) {
    number = element.is_real() ? rounded_to(element, number) : std::trunc(number);
    if (!element.is_real() && !is_finite(number)) refuse({"it divides an integer by zero"});
  }
  Value result = constant_value(shape, std::move(numbers), element);
  result.from_open_shape = std::ranges::any_of(operands, &Value::from_open_shape);
  return result;
}

/// Checks that `constant` can be combined with `rows`. It must have a single value, or one for each
/// feature. Rows of one feature are broadcast, so they accept any number of values.
inline void expect_per_feature(Value& rows, const Value& constant) {
  const std::int64_t count = std::ssize(*constant.numbers);
  if (count == 1) return;
  const Shape shape = constant.is_spelled_out() ? constant.shape : Shape{count};
  const auto first = std::ranges::find_if(shape, [](std::int64_t size) { return size != 1; });
  const std::int64_t width =
      expect_row(rows, rows.rank() - (shape.end() - first), rows.rank(), shape.back());
  if (count == 0 || (width != count && width != 1)) {
    refuse({"its constant of shape ", shape, " does not have one value for each feature"});
  }
}

/// Checks that two computed operands can be combined. They must come from the same input and have
/// the same shape, except that the last dimension of `other` may be 1.
inline void expect_alike(Value& wide, Value& other) {
  if (wide.step->input != other.step->input) {
    refuse({"it joins ", wide.step->input->label, " and ", other.step->input->label,
            ", and a network has one input"});
  }
  if (wide.shape == other.shape && wide.step->row_width() == other.step->row_width()) return;
  const std::int64_t last = wide.rank() - 1;
  expect_row(wide, last, last + 1);
  if (expect_row(other, last, last + 1) != 1 ||
      !std::equal(wide.shape.begin(), wide.shape.end() - 1, other.shape.begin(),
                  other.shape.end() - 1)) {
    refuse({"the shapes of its inputs do not agree"});
  }
}

inline Value apply(OnnxNode& node, std::string_view formula, Values operands) {
  Value* widest = nullptr;
  for (Value& operand : operands) {
    if (operand.step != nullptr &&
        (widest == nullptr || count_of(operand.shape) > count_of(widest->shape)))
      widest = &operand;
  }
  Shape shape;
  for (Value& operand : operands) {
    if (widest != nullptr)
      operand.step != nullptr ? expect_alike(*widest, operand)
                              : expect_per_feature(*widest, operand);
  }
  for (const Value& operand : operands) shape = broadcast(shape, operand.shape);
  if (widest == nullptr) return fold(node, formula, operands, shape);
  std::int64_t width = widest->step->width;
  if (const std::int64_t growth = count_of(shape) / count_of(widest->shape); growth != 1) {
    const auto spreads = [&](const Value& operand) {
      return operand.numbers && std::ssize(*operand.numbers) == growth;
    };
    if (widest->step->row_width() != 1 || std::ranges::none_of(operands, spreads))
      refuse({"it repeats its rows"});
    width = growth;
  }
  const Element& element = result_element(formula, operands);
  Value result = node.add_step(std::move(operands), std::move(shape), width);
  result.element = &element;
  result.step->formula = formula;
  return result;
}

inline Values read_elementwise(OnnxNode& node, const ElementwiseOperator& op) {
  if (node.attribute("axis") && node.axis(0) != node.input(0).rank() - 1)
    refuse({"it broadcasts along another axis"});
  if (node.inputs.size() != op.inputs)
    refuse({"it has ", node.inputs.size(), " inputs, not ", op.inputs});
  Values operands;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) operands.push_back(node.input(i));
  for (const auto& [name, absent] : op.attributes) {
    if (!name.empty()) operands.push_back(constant_value({}, {node.real(name, absent)}));
  }
  return {apply(node, op.formula, std::move(operands))};
}

inline Values read_gelu(OnnxNode& node) {
  const std::string_view form = node.text("approximate", "none");
  if (form != "none" && form != "tanh") refuse({"its approximation is ", quote(form)});
  const std::string_view name = form == "tanh" ? "GELUTanh" : "GELU";
  return {apply(node, find_row(known_activations, &KnownActivation::name, name)->formula,
                {node.input(0)})};
}

/// The powers 0.5 and -0.5 are square roots, as in PyTorch, and so are NaN at minus infinity.
inline Values read_power(OnnxNode& node) {
  struct Power {
    double exponent;
    std::string_view formula;
  };
  static constexpr auto powers = std::to_array<Power>({{2, "square(x)"},
                                                       {3, "square(x) * x"},
                                                       {4, "square(square(x))"},
                                                       {0.5, "sqrt(x)"},
                                                       {-0.5, "1 / sqrt(x)"},
                                                       {-1, "1 / x"}});
  const Numbers& exponent = node.numbers(1);
  const Power* power =
      exponent.size() == 1 ? find_row(powers, &Power::exponent, exponent[0]) : nullptr;
  if (power == nullptr) refuse({"its exponent is not one of 2, 3, 4, 0.5, -0.5 and -1"});
  return {apply(node, power->formula, {node.input(0)})};
}

/// Drops a bound that is absent, a lower bound of minus infinity and an upper bound of infinity. A
/// bound of the largest float is kept, because it still clips an infinite input.
inline Values read_clip(OnnxNode& node) {
  const auto bound = [&](std::string_view name, std::size_t index, double sign) {
    const Numbers given = node.has_input(index) ? node.numbers(index) : node.list(name);
    if (given.size() > 1 || (node.has_input(index) && node.input(index).from_open_shape))
      refuse({"its ", name, " is not one number"});
    if (given.empty() || (!is_finite(given[0]) && given[0] * sign > 0)) return Values{};
    return Values{
        constant_value({}, given, node.has_input(index) ? *node.input(index).element : float32)};
  };
  const Values low = bound("min", 1, -1);
  const Values high = bound("max", 2, 1);
  const Value& x = node.input(0);
  if (low.empty()) return {high.empty() ? x : apply(node, "min(x, a)", {x, high[0]})};
  if (high.empty()) return {apply(node, "max(x, a)", {x, low[0]})};
  return {apply(node, "min(max(x, a), b)", {x, low[0], high[0]})};
}

inline Values read_mean(OnnxNode& node) {
  Value& x = node.input(0);
  const Shape axes = node.integers("axes", 1);
  if (axes.size() != 1) refuse({"it does not work on the features of one row"});
  const std::int64_t axis = OnnxNode::from_front(axes[0], x.rank());
  expect_row(x, axis, axis + 1);
  Shape shape = x.shape;
  shape[static_cast<std::size_t>(axis)] = 1;
  if (node.integer("keepdims", 1) == 0) shape.erase(shape.begin() + axis);
  Value result = node.add_step({x}, shape, 1);
  result.step->formula = "mean(x)";
  return {result};
}

/// scikit-learn's (x - offset) * scale.
inline Values read_scaler(OnnxNode& node) {
  node.input(0).element = &float32;
  const Value centred = apply(node, "x - a", {node.input(0), list_value(node.list("offset"))});
  return {apply(node, "x * a", {centred, list_value(node.list("scale"))})};
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
