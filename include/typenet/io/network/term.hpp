// The tree in which two functions are compared. normal_form.hpp makes one from a formula.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/tensors.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A node of the tree. Its name is "x", "constant", "mean", or that of a primitive of the DSL. A
/// sum, "+", has any number of operands. A product, "*", is the coefficient in `values` times its
/// operands. Each of those is a power, "^", whose exponent is in its own `values`. So 3 * x * x is
/// a "*" with the value 3 and one operand: a "^" with the value 2 and the operand "x".
struct Term {
  std::string_view name = "x";
  Numbers values{};
  std::vector<Term> operands{};
  bool computed = false;  ///< Whether `values` was worked out from other constants, inexactly.

  bool is_constant() const { return name == "constant"; }
  bool is_scalar() const { return is_constant() && values.size() == 1 && !computed; }
  bool equals(double value) const { return is_scalar() && values[0] == value; }
  bool is_comparison() const { return name == "<" || name == "<=" || name == "=="; }

  /// Whether this is a node of that name whose last operand is one exact number.
  bool ends_in_scalar(std::string_view wanted) const {
    return name == wanted && operands.back().is_scalar();
  }

  /// The first node that passes `test`, this one included, or null.
  template <std::predicate<const Term&> Test>
  const Term* find(const Test& test) const {
    if (test(*this)) return this;
    for (const Term& operand : operands) {
      if (const Term* found = operand.find(test)) return found;
    }
    return nullptr;
  }
};

inline Term scalar_term(double value) { return {"constant", {value}}; }

/// Moves the operands in, where a list in braces would copy their trees.
template <std::same_as<Term>... Operands>
Term make_term(std::string_view name, Operands... operands) {
  Term term{name};
  (term.operands.push_back(std::move(operands)), ...);
  return term;
}

/// A total order, in which constants come last. It looks at a node's operands before its numbers,
/// so that numbers which differ by rounding seldom change it.
inline std::strong_ordering order(const Term& a, const Term& b) {
  if (a.is_constant() != b.is_constant()) return a.is_constant() <=> b.is_constant();
  if (a.name != b.name) return a.name <=> b.name;
  if (a.operands.size() != b.operands.size()) return a.operands.size() <=> b.operands.size();
  for (std::size_t i = 0; i < a.operands.size(); ++i) {
    if (const auto result = order(a.operands[i], b.operands[i]); std::is_neq(result)) return result;
  }
  if (a.values.size() != b.values.size()) return a.values.size() <=> b.values.size();
  // Bits, unlike numbers, are ordered even if one is NaN.
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    if (bits(a.values[i]) != bits(b.values[i])) return bits(a.values[i]) <=> bits(b.values[i]);
  }
  return a.computed <=> b.computed;
}

inline bool identical(const Term& a, const Term& b) { return std::is_eq(order(a, b)); }

inline Term sorted(Term term) {
  std::ranges::sort(term.operands,
                    [](const Term& a, const Term& b) { return std::is_lt(order(a, b)); });
  return term;
}

/// Whether multiplying or dividing by this number is exact.
inline bool is_power_of_two(double number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5;
}

/// Whether two terms differ only by the rounding of their constants.
///
/// - A number that was written down must be equal, since it may be a guard: log(1.0000001 - x).
/// - A coefficient need only be the same float, since ONNX holds a slope as one.
/// - A computed number may be off by four roundings: x / 1.4142135 is x * 0.70710677.
/// - Nothing is a rounding of a power of two, so 1 - x / 1.0000001 is not 1 - x.
/// - A comparison must be identical, since a threshold one float away gives another result.
inline bool equivalent(const Term& a, const Term& b) {
  if (a.is_comparison()) return identical(a, b);
  const auto agree = [&](double first, double second) {
    if (first == second || (is_nan(first) && is_nan(second))) return true;
    if (is_power_of_two(first) || is_power_of_two(second)) return false;
    if (a.name == "*" && same_float(first, second)) return true;
    const double least = std::min(std::abs(first), std::abs(second));
    return (a.computed || b.computed) && std::abs(first - second) <= 0x1p-22 * least;
  };
  return a.name == b.name && std::ranges::equal(a.values, b.values, agree) &&
         std::ranges::equal(a.operands, b.operands, equivalent);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
