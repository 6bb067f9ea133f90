// One form for the many ways to write a function.
//
// Each rule here is an identity for every real number, for both infinities and for NaN, except that
// PyTorch's softplus, which is x above 20, counts as the true one: they differ by up to 2e-9. So
// two formulas with equivalent normal forms differ only in how their steps round or overflow, and
// in the sign of a zero. The converse does not hold: equal functions may have different forms.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include <typenet/io/network/arithmetic.hpp>
#include <typenet/io/network/formula.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {
namespace normal {

/// Takes the sign out of an odd or even function: erf(-u) is -erf(u), and abs(-u) is abs(u).
inline Term function(std::string_view name, Term u) {
  const bool odd = name == "erf" || name == "tanh" || name == "sin";
  const bool even = name == "abs" || name == "cos";
  if (!(odd || even) || u.name != "*" || !(u.values[0] < 0)) return make_term(name, std::move(u));
  Term positive = make_term(name, negative_of(std::move(u)));
  return odd ? negative_of(std::move(positive)) : positive;
}

/// A hard sigmoid has two common spellings: for c > 0, min(max(c * u + d, 0), 1) equals c *
/// min(max(u + d / c, 0), 1 / c). This rewrites the first as the second, and returns any other term
/// unchanged.
inline Term hard_sigmoid(Term clamp) {
  Term& lower = clamp.operands[0];
  if (!clamp.operands[1].equals(1) || lower.name != "max" || !lower.operands[1].equals(0))
    return clamp;
  Term& line = lower.operands[0];
  if (!line.ends_in_scalar("+") || line.operands[0].name != "*") return clamp;
  Term& scaled = line.operands[0];
  if (scaled.values.size() != 1 || !(scaled.values[0] > 0) || !is_finite(scaled.values[0]))
    return clamp;
  const Term c{
      "constant", std::exchange(scaled.values, {1}), {}, std::exchange(scaled.computed, false)};
  clamp.operands[1] = reciprocal_of(c);
  line = sum_of(tidy_product(std::move(scaled)), product_of(line.operands[1], reciprocal_of(c)));
  return product_of(c, std::move(clamp));
}

/// The normal form of min(a, b) or max(a, b), as `name` says. Both return NaN if either operand is
/// NaN, in ONNX as in the DSL.
inline Term extremum(std::string_view name, Term a, Term b) {
  Term term = sorted(make_term(name, std::move(a), std::move(b)));
  if (!term.operands[1].is_scalar()) return term;
  Term& inner = term.operands[0];
  const double bound = term.operands[1].values[0];
  const bool lower = name == "max";
  // Minus infinity is no lower bound, and infinity is no upper one.
  if (!is_finite(bound) && (lower ? bound < 0 : bound > 0)) return std::move(inner);
  // Of two bounds on one side, the tighter one counts.
  if (inner.ends_in_scalar(name)) {
    double& other = inner.operands[1].values[0];
    other = lower ? std::max(other, bound) : std::min(other, bound);
    return std::move(inner);
  }
  // Bounds that do not cross may be applied in either order.
  if (lower && inner.ends_in_scalar("min") && bound <= inner.operands[1].values[0]) {
    return extremum("min", extremum("max", std::move(inner.operands[0]), scalar_term(bound)),
                    std::move(inner.operands[1]));
  }
  return lower ? term : hard_sigmoid(std::move(term));
}

/// Returns a + b, or softplus(u) if the sum is its stable spelling, max(u, 0) + log(1 +
/// exp(-abs(u))).
inline Term add(Term a, Term b) {
  if (a.name == "log" && b.name != "log") std::swap(a, b);
  const Term* magnitude =
      b.name == "log" ? b.find([](const Term& node) { return node.name == "abs"; }) : nullptr;
  if (magnitude != nullptr &&
      identical(b.operands[0], sum_of(function("exp", negative_of(*magnitude)), scalar_term(1)))) {
    for (const Term& u : {magnitude->operands[0], negative_of(magnitude->operands[0])}) {
      if (identical(a, extremum("max", u, scalar_term(0)))) return function("softplus", u);
    }
  }
  return sum_of(std::move(a), std::move(b));
}

/// Whether a term is always 0 or 1. ONNX's `And` is read as a product of such terms, and its `Or`
/// as their maximum.
inline bool is_boolean(const Term& term) {
  const bool joins = term.name == "min" || term.name == "max" ||
                     (term.name == "*" && term.values == Numbers{1}) ||
                     (term.name == "^" && term.values[0] > 0);
  return term.is_comparison() || (joins && std::ranges::all_of(term.operands, is_boolean));
}

/// Whether a term is c == 0 for a boolean c, which is how ONNX's `Not` is read. The negation of a <
/// b is never rewritten as a >= b, since both comparisons are false for NaN.
inline bool is_negation(const Term& term) {
  return term.name == "==" && term.operands[1].equals(0) && is_boolean(term.operands[0]);
}

inline Term equal(Term a, Term b) {
  Term term = sorted(make_term("==", std::move(a), std::move(b)));
  if (is_negation(term) && is_negation(term.operands[0]))
    return std::move(term.operands[0].operands[0]);
  return term;
}

/// A term without its coefficient, if that is one finite number other than 0.
inline const Term& unscaled(const Term& term) {
  const bool scales = is_multiple(term) && term.values.size() == 1 && is_finite(term.values[0]) &&
                      term.values[0] != 0;
  return scales ? term.operands[0].operands[0] : term;
}

/// Whether `term` is 0 where `u` is 0, and NaN where `u` is NaN, as c * u and c * expm1(u) are.
inline bool vanishes_with(const Term& term, const Term& u) {
  const bool times_zero = is_multiple(term) && term.values == Numbers{0};
  const Term& base = times_zero ? term.operands[0].operands[0] : unscaled(term);
  return identical(base, unscaled(u)) ||
         (base.name == "+" && base.operands[0].name == "exp" && base.operands[1].equals(-1) &&
          vanishes_with(base.operands[0].operands[0], u));
}

/// The normal form of where(left < right, a, b), or of the same with <=.
inline Term choose_by_order(Term condition, Term a, Term b) {
  Term& left = condition.operands[0];
  Term& right = condition.operands[1];
  // where(u < c, c, u) is max(u, c). But where(c < u, u, c) is not, as it turns NaN into c.
  if (a.is_scalar() && identical(a, right) && identical(b, left))
    return extremum("max", std::move(b), std::move(a));
  if (a.is_scalar() && identical(a, left) && identical(b, right))
    return extremum("min", std::move(b), std::move(a));
  // PyTorch's softplus is u above 20, where the two differ by less than a float's rounding.
  if (left.equals(20) && identical(a, right) && b.name == "softplus" && identical(b.operands[0], a))
    return b;
  // If the branches agree where u is 0 or NaN, it does not matter whether the sign of u is tested
  // with <, <=, > or >=. All four are rewritten to test u < 0.
  if (const Term& u = left.equals(0) ? right : left;
      (left.equals(0) || right.equals(0)) && vanishes_with(a, u) && vanishes_with(b, u)) {
    if (left.equals(0)) {
      std::swap(left, right);
      std::swap(a, b);
    }
    condition.name = "<";
  }
  return make_term("where", std::move(condition), std::move(a), std::move(b));
}

inline Term choose(Term condition, Term a, Term b) {
  if (identical(a, b) && !a.is_constant()) return a;
  if (!is_boolean(condition))
    return choose(equal(std::move(condition), scalar_term(0)), std::move(b), std::move(a));
  if (is_negation(condition))
    return choose(std::move(condition.operands[0]), std::move(b), std::move(a));
  if (a.equals(1) && b.equals(0)) return condition;
  if (a.equals(0) && b.equals(1)) return equal(std::move(condition), scalar_term(0));
  if (condition.name == "<" || condition.name == "<=")
    return choose_by_order(std::move(condition), std::move(a), std::move(b));
  return make_term("where", std::move(condition), std::move(a), std::move(b));
}

/// Expands square, expm1, log1p and sigmoid into simpler operations, so that they match a file in
/// which the exporter has done so.
inline Term unary(std::string_view name, Term u) {
  if (name == "square") return product_of(u, u);
  if (name == "expm1") return sum_of(function("exp", std::move(u)), scalar_term(-1));
  if (name == "log1p") return function("log", sum_of(std::move(u), scalar_term(1)));
  if (name == "sigmoid")
    return reciprocal_of(sum_of(function("exp", negative_of(std::move(u))), scalar_term(1)));
  return function(name, std::move(u));
}

inline Term binary(std::string_view name, Term a, Term b) {
  if (name == "+") return add(std::move(a), std::move(b));
  if (name == "-") return add(std::move(a), negative_of(std::move(b)));
  if (name == "*") return product_of(std::move(a), std::move(b));
  if (name == "/") return product_of(std::move(a), reciprocal_of(std::move(b)));
  if (name == "min" || name == "max") return extremum(name, std::move(a), std::move(b));
  if (name == "==") return equal(std::move(a), std::move(b));
  if (name == "!=") return equal(equal(std::move(a), std::move(b)), scalar_term(0));
  if (name == ">") return make_term("<", std::move(b), std::move(a));
  if (name == ">=") return make_term("<=", std::move(b), std::move(a));
  return make_term(name, std::move(a), std::move(b));
}

}  // namespace normal

/// The constants are first rounded to `precision`. No rule repeats an operand, so the result is
/// at most a few times as large as the formula.
inline Term normal_form(const Formula& formula, const Element& precision = float64) {
  if (formula.kind == Formula::variable) return {};
  if (formula.kind == Formula::constant) {
    Term term{"constant", formula.values};
    for (double& value : term.values) {
      value = rounded_to(precision, value);
      if (value == 0) value = 0;  // drops the sign
    }
    return term;
  }
  const auto operand = [&](std::size_t i) { return normal_form(formula.operands[i], precision); };
  if (formula.kind == Formula::mean) return make_term("mean", operand(0));
  const std::string_view name = formula.primitive->name;
  if (name == "where") return normal::choose(operand(0), operand(1), operand(2));
  return formula.operands.size() == 1 ? normal::unary(name, operand(0))
                                      : normal::binary(name, operand(0), operand(1));
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
