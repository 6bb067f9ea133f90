// Expressions of the DSL at run time: read from text, and printed again.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/tensors.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Primitive {
  using Operands = const std::array<double, 3>&;

  std::string_view name;
  std::string_view onnx;  // the operation that does the same, if there is one
  double (*apply)(Operands);
  std::string_view otherwise{};  // its definition by other primitives, if ONNX may lack it

  bool compares() const { return name.find_first_of("<=>") != std::string_view::npos; }
};

inline constexpr auto primitives = std::to_array<Primitive>({
    {"+", "Add", [](Primitive::Operands v) { return v[0] + v[1]; }},
    {"-", "Sub", [](Primitive::Operands v) { return v[0] - v[1]; }},
    {"*", "Mul", [](Primitive::Operands v) { return v[0] * v[1]; }},
    {"/", "Div", [](Primitive::Operands v) { return v[0] / v[1]; }},
    {"<", "Less", [](Primitive::Operands v) { return v[0] < v[1] ? 1.0 : 0.0; }},
    {">", "Greater", [](Primitive::Operands v) { return v[0] > v[1] ? 1.0 : 0.0; }},
    {"<=", "LessOrEqual", [](Primitive::Operands v) { return v[0] <= v[1] ? 1.0 : 0.0; }},
    {">=", "GreaterOrEqual", [](Primitive::Operands v) { return v[0] >= v[1] ? 1.0 : 0.0; }},
    {"==", "Equal", [](Primitive::Operands v) { return v[0] == v[1] ? 1.0 : 0.0; }},
    {"!=", "", [](Primitive::Operands v) { return v[0] != v[1] ? 1.0 : 0.0; }, "(x == a) == 0"},
    {"where", "Where", [](Primitive::Operands v) { return v[0] != 0 ? v[1] : v[2]; }},
    {"min", "Min",
     [](Primitive::Operands v) { return is_nan(v[1]) ? v[1] : std::min(v[0], v[1]); }},
    {"max", "Max",
     [](Primitive::Operands v) { return is_nan(v[1]) ? v[1] : std::max(v[0], v[1]); }},
    {"abs", "Abs", [](Primitive::Operands v) { return std::abs(v[0]); }},
    {"square", "", [](Primitive::Operands v) { return v[0] * v[0]; }, "x * x"},
    {"sqrt", "Sqrt", [](Primitive::Operands v) { return std::sqrt(v[0]); }},
    {"exp", "Exp", [](Primitive::Operands v) { return std::exp(v[0]); }},
    {"expm1", "", [](Primitive::Operands v) { return std::expm1(v[0]); }, "exp(x) - 1"},
    {"log", "Log", [](Primitive::Operands v) { return std::log(v[0]); }},
    {"log1p", "", [](Primitive::Operands v) { return std::log1p(v[0]); }, "log(1 + x)"},
    {"tanh", "Tanh", [](Primitive::Operands v) { return std::tanh(v[0]); }},
    {"sigmoid", "Sigmoid", [](Primitive::Operands v) { return 1 / (1 + std::exp(-v[0])); }},
    {"softplus", "Softplus",
     [](Primitive::Operands v) {
       return std::max(v[0], 0.0) + std::log1p(std::exp(-std::abs(v[0])));
     },
     "max(x, 0) + log1p(exp(-abs(x)))"},
    {"erf", "Erf", [](Primitive::Operands v) { return std::erf(v[0]); }},
    {"sin", "Sin", [](Primitive::Operands v) { return std::sin(v[0]); }},
    {"cos", "Cos", [](Primitive::Operands v) { return std::cos(v[0]); }},
});

/// An expression in the input row x. It can hold two things that the DSL cannot: the mean of a row,
/// and a constant with a different value for each feature.
struct Formula {
  enum Kind { variable, constant, call, mean };

  Kind kind = variable;
  Numbers values{};
  const Primitive* primitive = nullptr;
  std::vector<Formula> operands{};

  /// How many of its nodes pass `test`.
  std::size_t count(bool (*test)(const Formula&)) const {
    std::size_t total = test(*this) ? 1 : 0;
    for (const Formula& operand : operands) total += operand.count(test);
    return total;
  }

  std::size_t size() const {
    return count([](const Formula& /*any*/) { return true; });
  }

  std::size_t uses_of_input() const {
    return count([](const Formula& node) { return node.kind == variable; });
  }

  bool is_scalar() const { return values.size() == 1; }
};

inline Formula constant(double value) { return {Formula::constant, {value}}; }

/// A constant from a file. If its numbers are all equal it becomes a scalar, and a float's value
/// becomes the decimal that it prints as: see `as_written`.
inline Formula written_constant(const Numbers& numbers, const Element& element) {
  if (!is_uniform(numbers)) return {Formula::constant, numbers};
  return constant(element.bits == 64 ? numbers[0] : as_written(numbers[0]));
}

inline bool has_mean(const Formula& formula) {
  return formula.count([](const Formula& node) { return node.kind == Formula::mean; }) > 0;
}

inline bool has_vectors(const Formula& formula) {
  return formula.count([](const Formula& node) { return node.values.size() > 1; }) > 0;
}

/// Adds the formula's finite scalar constants to `constants`.
inline void collect_constants(const Formula& formula, std::set<double>& constants) {
  if (formula.is_scalar() && is_finite(formula.values[0])) constants.insert(formula.values[0]);
  for (const Formula& operand : formula.operands) collect_constants(operand, constants);
}

/// `formula` with `x` in place of its input.
inline Formula substitute(const Formula& formula, const Formula& x) {
  if (formula.kind == Formula::variable) return x;
  Formula result{formula.kind, formula.values, formula.primitive};
  for (const Formula& operand : formula.operands) result.operands.push_back(substitute(operand, x));
  return result;
}

/// Evaluates a formula that has only constants. Each constant must have either one value, which is
/// broadcast, or the same number of values as the others.
inline Numbers fold_constants(const Formula& formula) {
  if (formula.kind == Formula::constant) return formula.values;
  std::vector<Numbers> operands;
  std::size_t size = 0;
  for (const Formula& operand : formula.operands) {
    size = std::max(size, operands.emplace_back(fold_constants(operand)).size());
  }
  Numbers result(size);
  std::array<double, 3> arguments{};
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < operands.size(); ++k) arguments.at(k) = at(operands[k], i);
    result[i] = formula.primitive->apply(arguments);
  }
  return result;
}

/// Parses text such as "max(x, a * x)", in which `x`, `a` and `b` stand for `variables[0]`, `[1]`
/// and `[2]`. The text must be this library's own, never a file's, since its syntax is not checked.
/// Operations on scalar constants are folded, as they would be in C++.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::span<const Formula> variables)
      : rest_{text}, variables_{variables} {}

  Formula parse(std::size_t level = 0) {
    static constexpr std::array<std::string_view, 3> levels{"<>=!", "+-", "*/"};
    if (level == levels.size()) return factor();
    Formula left = parse(level + 1);
    for (std::string_view name; !(name = take(levels.at(level), level == 0 ? 2 : 1)).empty();) {
      left = call(name, {std::move(left), parse(level + 1)});
    }
    return left;
  }

 private:
  std::string_view take(std::string_view letters, std::size_t most = 1) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    const std::string_view token =
        rest_.substr(0, std::min(rest_.find_first_not_of(letters), most));
    rest_.remove_prefix(token.size());
    return token;
  }

  static Formula call(std::string_view name, std::vector<Formula> operands) {
    if (name == "mean") return {Formula::mean, {}, nullptr, std::move(operands)};
    const Primitive* primitive = find_row(primitives, &Primitive::name, name);
    if (primitive == nullptr) refuse({"files do not know the function ", quote(name)});
    if (name == "where" && operands[0].is_scalar())
      return operands[operands[0].values[0] != 0 ? 1 : 2];
    const bool folds = std::ranges::all_of(operands, &Formula::is_scalar);
    Formula result{Formula::call, {}, primitive, std::move(operands)};
    return folds ? constant(fold_constants(result)[0]) : result;
  }

  Formula factor() {
    if (!take("(").empty()) return arguments().front();
    if (!take("-").empty()) return call("*", {constant(-1), factor()});
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789_:.INFTY";
    std::string name{take(letters, rest_.size())};
    if (name.ends_with('e') && name[0] <= '9') {  // an exponent follows
      name += take("+-");
      name += take(letters, rest_.size());
    }
    if (double number = 0; parse_number(name, number)) return constant(number);
    if (!take("(").empty()) return call(name, arguments());
    const std::size_t index = name == "a" ? 1 : name == "b" ? 2 : 0;
    return variables_[index];
  }

  /// Parses arguments separated by commas, and the closing parenthesis.
  std::vector<Formula> arguments() {
    std::vector<Formula> list{parse()};
    while (take(",)") == ",") list.push_back(parse());
    return list;
  }

  std::string_view rest_;
  std::span<const Formula> variables_;
};

inline Formula parse_formula(std::string_view text, std::span<const Formula> variables) {
  return FormulaParser{text, variables}.parse();
}

/// C++ source for a formula that the DSL can express.
inline std::string spell(const Formula& formula) {
  if (formula.kind == Formula::variable) return "dsl::x";
  if (formula.kind == Formula::constant) {
    const std::string number = spell_number(formula.values[0]);
    return number == "-0" ? "-0.0" : number;  // C++ reads -0 as the integer 0, with no sign
  }
  std::vector<std::string> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) operands.push_back(spell(operand));
  return spell_call(formula.primitive->name, operands);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
