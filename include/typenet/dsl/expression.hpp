// The nodes of an expression. An expression is a value that can be a template argument.
#pragma once

#include <concepts>
#include <type_traits>

#include <typenet/core/number.hpp>

namespace typenet::inline TYPENET_TARGET::dsl {
namespace tree {

/// `result` stands for the value of the whole expression, inside its derivative.
enum class Symbol : unsigned char { x, y, t, setting, result };

template <Symbol S>
struct Variable {
  static constexpr Symbol symbol = S;
};

/// An operand that an operation does not have.
struct NoOperand {};

template <class Operation, class A, class B = NoOperand, class C = NoOperand>
struct Node {
  using Op = Operation;
  A a;
  B b{};
  C c{};
};

template <class E>
concept Branch = requires { typename E::Op; };

template <class E>
concept Expression = Branch<E> || std::same_as<E, Variable<E::symbol>>;

template <class E>
concept Operand = Expression<E> || std::convertible_to<E, Number>;

/// Two operands of which at least one is an expression, so that plain numbers keep their meaning.
template <class B, class A>
concept OperandWith = Operand<A> && Operand<B> && (Expression<A> || Expression<B>);

template <Operand E>
using Stored = std::conditional_t<Expression<E>, E, Number>;

template <class Op, Operand... E>
constexpr Node<Op, Stored<E>...> make(E... operands) {
  return {operands...};
}

/// Whether an expression of type `E` uses the variable.
template <class E, Symbol S>
inline constexpr bool mentions = std::same_as<E, Variable<S>>;
template <class Op, class... E, Symbol S>
inline constexpr bool mentions<Node<Op, E...>, S> = (mentions<E, S> || ...);

/// The type of an expression that is a template argument.
template <auto E>
using TypeOf = std::remove_const_t<decltype(E)>;

template <class A, class B>
constexpr bool identical(A a, B b) {
  if constexpr (!std::same_as<A, B>) {
    return false;
  } else if constexpr (Branch<A>) {
    return identical(a.a, b.a) && identical(a.b, b.b) && identical(a.c, b.c);
  } else if constexpr (std::same_as<A, Number>) {
    return a.value == b.value;
  } else {
    return true;
  }
}

}  // namespace tree

/// An activation's input.
inline constexpr tree::Variable<tree::Symbol::x> x{};
/// A loss's prediction and target.
inline constexpr tree::Variable<tree::Symbol::y> y{};
inline constexpr tree::Variable<tree::Symbol::t> t{};

}  // namespace typenet::inline TYPENET_TARGET::dsl
