// Which operations can raise a floating-point exception (invalid, overflow or division by zero) on
// finite operands. Such an operation is a *hazard*. All lanes of a pack compute both branches of a
// `where`, and padding lanes compute too, so a hazard must be kept from values that nobody wants.
#pragma once

#include <concepts>

#include <typenet/dsl/simplify.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

template <class E, class... Op>
concept AppliesAnyOf = (Applies<E, Op> || ...);

/// Whether an expression's value has bounds that do not depend on its variables.
template <class E>
consteval bool is_bounded() {
  if constexpr (!Branch<E>) {
    return !Expression<E>;
  } else if constexpr (AppliesAnyOf<E, Tanh, Sigmoid, Erf, Sin, Cos, Expm1OfNegative> ||
                       Comparison<typename E::Op> || requires { E::Op::limit; }) {
    return true;
  } else if constexpr (AppliesAnyOf<E, Negate, Abs, Square, Add, Subtract, Multiply, Min, Max>) {
    return is_bounded<decltype(E::a)>() && is_bounded<decltype(E::b)>();
  } else {
    return Applies<E, Where> && is_bounded<decltype(E::b)>() && is_bounded<decltype(E::c)>();
  }
}

/// Whether the operation at the top of `E` is a hazard. No hazard raises an exception when its last
/// operand is 1.
template <class E>
concept Hazard =
    AppliesAnyOf<E, Sqrt, Exp, Expm1, Log, Log1p> ||
    (Applies<E, Divide> && !std::same_as<decltype(E::b), Number>) ||
    (Applies<E, Square> && !is_bounded<decltype(E::a)>()) ||
    (Applies<E, Multiply> && !is_bounded<decltype(E::a)>() && !is_bounded<decltype(E::b)>());

/// Whether `e` scales a value up by a constant, as 2 * x and x / 0.5 do. That overflows only near
/// the largest finite number. Such values can reach a branch that is not chosen, so `evaluate`
/// guards against them. They do not arise in padding, so `has_hazard` does not count this.
template <class E>
consteval bool amplifies(E e) {
  const auto size_of = [](auto operand) {
    if constexpr (std::same_as<decltype(operand), Number>) {
      return operand.value < 0 ? -operand.value : operand.value;
    }
    return 1.0;
  };
  return (Applies<E, Multiply> && !is_bounded<E>() && size_of(e.a) * size_of(e.b) > 1) ||
         (Applies<E, Divide> && size_of(e.b) < 1);
}

template <class E>
inline constexpr bool has_hazard = false;
template <class Op, class... E>
inline constexpr bool has_hazard<Node<Op, E...>> = Hazard<Node<Op, E...>> || (has_hazard<E> || ...);

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
