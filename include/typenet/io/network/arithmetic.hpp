// Sums and products of terms in normal form.
//
// Nothing is ever cancelled: x - x, x / x and 0 * x are NaN for some x, and so they stay.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include <typenet/io/network/term.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline bool are_powers_of_two(const Numbers& numbers) {
  return std::ranges::all_of(numbers, is_power_of_two);
}

/// Writes any term as a product node, which is a coefficient times powers: x becomes 1 * x^1.
inline Term as_product(Term term) {
  if (term.name == "*") return term;
  if (term.is_constant()) return {"*", std::move(term.values), {}, term.computed};
  Term product = make_term("*", make_term("^", std::move(term)));
  product.values = product.operands[0].values = {1};
  return product;
}

/// Whether a product is its coefficient times a single term.
inline bool is_multiple(const Term& term) {
  return term.name == "*" && term.operands.size() == 1 && term.operands[0].values == Numbers{1};
}

/// Sorts a product's powers and joins those of one base: x * x is x^2. Undoes `as_product`.
inline Term tidy_product(Term product) {
  product = sorted(std::move(product));
  std::vector<Term> powers;
  for (Term& power : product.operands) {
    if (!powers.empty() && (powers.back().values[0] < 0) == (power.values[0] < 0) &&
        identical(powers.back().operands[0], power.operands[0])) {
      powers.back().values[0] += power.values[0];
    } else {
      powers.push_back(std::move(power));
    }
  }
  product.operands = std::move(powers);
  if (product.operands.empty()) product.name = "constant";
  if (is_multiple(product) && product.values == Numbers{1})
    return std::move(product.operands[0].operands[0]);
  return product;
}

inline Term product_of(Term a, Term b) {
  a = as_product(std::move(a));
  b = as_product(std::move(b));
  a.computed =
      a.computed || b.computed || !(are_powers_of_two(a.values) || are_powers_of_two(b.values));
  if (a.values.size() == 1) std::swap(a.values, b.values);
  for (std::size_t i = 0; i < a.values.size(); ++i) a.values[i] *= at(b.values, i);
  std::ranges::move(b.operands, std::back_inserter(a.operands));
  return tidy_product(std::move(a));
}

inline Term negative_of(Term term) { return product_of(std::move(term), scalar_term(-1)); }

inline Term reciprocal_of(Term term) {
  Term product = as_product(std::move(term));
  product.computed = product.computed || !are_powers_of_two(product.values);
  for (double& value : product.values) value = 1 / value;
  for (Term& power : product.operands) power.values[0] = -power.values[0];
  return tidy_product(std::move(product));
}

/// Returns a + b. A nested sum is flattened only if it has no constant and is not being added to
/// one, because the place of a constant matters: at x = 1, (1 - x) + 1e-8 is 1e-8 in floats, but
/// (1e-8 - x) + 1 is 0.
inline Term sum_of(Term a, Term b) {
  if (a.equals(0)) return b;
  if (b.equals(0)) return a;
  const bool joins = !a.is_constant() && !b.is_constant();
  Term sum{"+"};
  for (Term* part : {&a, &b}) {
    if (joins && part->name == "+" && !part->operands.back().is_constant()) {
      std::ranges::move(part->operands, std::back_inserter(sum.operands));
    } else {
      sum.operands.push_back(std::move(*part));
    }
  }
  return sorted(std::move(sum));
}

/// False for a term whose x cancels wherever it is finite, as in exp(x - x), x / x and 0 * x.
inline bool depends_on_input(const Term& term) {
  if (term.name == "*" && term.values == Numbers{0}) return false;
  if (term.is_comparison() && identical(term.operands[0], term.operands[1])) return false;
  const auto is_cancelled = [&](const Term& operand) {
    if (term.name != "+" && term.name != "*") return false;
    Term opposite = term.name == "+" ? negative_of(operand) : operand;
    if (term.name == "*") opposite.values[0] = -opposite.values[0];
    return std::ranges::any_of(term.operands,
                               [&](const Term& other) { return identical(other, opposite); });
  };
  return term.name == "x" || std::ranges::any_of(term.operands, [&](const Term& operand) {
           return !is_cancelled(operand) && depends_on_input(operand);
         });
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
