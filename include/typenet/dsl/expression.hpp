// The nodes of an expression. An expression is a value that can be a template argument.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <typenet/core/number.hpp>

namespace typenet::inline TYPENET_TARGET::dsl {
namespace tree {

/// The name by which a variable is written. Each kind of expression allows only some names: an
/// activation uses `x`, for example, and a loss uses `y` and `t`.
enum class Symbol : unsigned char { x, y, t, in, setting };

/// An expression is evaluated on an array of values, and a variable stands for value number N.
template <Symbol S, std::size_t N>
struct Variable {
  static constexpr Symbol symbol = S;
  static constexpr std::size_t number = N;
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
concept Expression = Branch<E> || std::same_as<E, Variable<E::symbol, E::number>>;

template <class E>
concept Operand = Expression<E> || std::convertible_to<E, Number>;

/// Two operands of which at least one is an expression. This keeps the operators and functions that
/// build expressions from applying to two plain numbers.
template <class B, class A>
concept OperandWith = Operand<A> && Operand<B> && (Expression<A> || Expression<B>);

template <Operand E>
using Stored = std::conditional_t<Expression<E>, E, Number>;

template <class Op, Operand... E>
constexpr Node<Op, Stored<E>...> make(E... operands) {
  return {operands...};
}

/// Every variable's number is less than this, so that a set of variables fits in 64 bits.
inline constexpr std::size_t most_variables = 64;

/// The variables that an expression of type `E` uses: bit N is set for variable number N.
template <class E>
inline constexpr std::uint64_t variables = 0;
template <Symbol S, std::size_t N>
inline constexpr std::uint64_t variables<Variable<S, N>> =
    std::uint64_t{1} << std::min(N, most_variables - 1);
template <class Op, class... E>
inline constexpr std::uint64_t variables<Node<Op, E...>> = (variables<E> | ...);

/// Whether an expression of type `E` uses variable number N.
template <class E, std::size_t N>
inline constexpr bool mentions = (variables<E> >> N) % 2 == 1;

/// Whether each variable in an expression of type `E` is written as one of `Allowed`.
template <class E, Symbol... Allowed>
inline constexpr bool uses_only = true;
template <Symbol S, std::size_t N, Symbol... Allowed>
inline constexpr bool uses_only<Variable<S, N>, Allowed...> = ((S == Allowed) || ...);
template <class Op, class A, class B, class C, Symbol... Allowed>
inline constexpr bool uses_only<Node<Op, A, B, C>, Allowed...> =
    uses_only<A, Allowed...> && uses_only<B, Allowed...> && uses_only<C, Allowed...>;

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
inline constexpr tree::Variable<tree::Symbol::x, 0> x{};
/// A loss's prediction and target.
inline constexpr tree::Variable<tree::Symbol::y, 0> y{};
inline constexpr tree::Variable<tree::Symbol::t, 1> t{};
/// The result of branch number N of a `Combine`.
template <std::size_t N>
inline constexpr tree::Variable<tree::Symbol::in, N> in{};

}  // namespace typenet::inline TYPENET_TARGET::dsl
