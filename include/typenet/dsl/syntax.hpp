// The operators and functions that build expressions.
#pragma once

#include <typenet/dsl/operations.hpp>

namespace typenet::inline TYPENET_TARGET::dsl {
namespace tree {

// clang-format off
template <class A, OperandWith<A> B> constexpr auto operator+(A a, B b) { return make<Add>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator-(A a, B b) { return make<Subtract>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator*(A a, B b) { return make<Multiply>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator/(A a, B b) { return make<Divide>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator<(A a, B b) { return make<Less>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator>(A a, B b) { return make<Less>(b, a); }
template <class A, OperandWith<A> B> constexpr auto operator<=(A a, B b) { return make<LessEqual>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator>=(A a, B b) { return make<LessEqual>(b, a); }
template <class A, OperandWith<A> B> constexpr auto operator==(A a, B b) { return make<Equal>(a, b); }
template <class A, OperandWith<A> B> constexpr auto operator!=(A a, B b) { return make<NotEqual>(a, b); }
template <class A, OperandWith<A> B> constexpr auto min(A a, B b) { return make<Min>(a, b); }
template <class A, OperandWith<A> B> constexpr auto max(A a, B b) { return make<Max>(a, b); }

constexpr auto operator-(Expression auto a) { return make<Negate>(a); }
constexpr auto abs(Expression auto a) { return make<Abs>(a); }
constexpr auto square(Expression auto a) { return make<Square>(a); }
constexpr auto sqrt(Expression auto a) { return make<Sqrt>(a); }
constexpr auto exp(Expression auto a) { return make<Exp>(a); }
constexpr auto expm1(Expression auto a) { return make<Expm1>(a); }
constexpr auto log(Expression auto a) { return make<Log>(a); }
constexpr auto log1p(Expression auto a) { return make<Log1p>(a); }
constexpr auto tanh(Expression auto a) { return make<Tanh>(a); }
constexpr auto sigmoid(Expression auto a) { return make<Sigmoid>(a); }
constexpr auto softplus(Expression auto a) { return make<Softplus>(a); }
constexpr auto erf(Expression auto a) { return make<Erf>(a); }
constexpr auto sin(Expression auto a) { return make<Sin>(a); }
constexpr auto cos(Expression auto a) { return make<Cos>(a); }
// clang-format on

constexpr auto operator+(Expression auto a) { return a; }

/// `a` where the condition holds, else `b`. The one that is not chosen may be infinite or NaN.
constexpr auto where(Expression auto condition, Operand auto a, Operand auto b) {
  return make<Where>(condition, a, b);
}

}  // namespace tree

using tree::abs, tree::square, tree::sqrt, tree::min, tree::max, tree::where;
using tree::exp, tree::expm1, tree::log, tree::log1p, tree::sin, tree::cos;
using tree::tanh, tree::sigmoid, tree::softplus, tree::erf;

}  // namespace typenet::inline TYPENET_TARGET::dsl
