// Removes the zeros, ones and constant arithmetic that differentiation leaves behind.
#pragma once

#include <concepts>

#include <typenet/dsl/syntax.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

template <class E, class Op>
concept Applies = std::same_as<typename E::Op, Op>;

constexpr bool is(auto e, double constant) { return identical(e, Number{constant}); }

/// Simplifies the top of an expression whose operands are simple already.
template <auto E>
consteval auto simplify_node() {
  using Type = TypeOf<E>;
  constexpr bool add = Applies<Type, Add>;
  constexpr bool subtract = Applies<Type, Subtract>;
  constexpr bool multiply = Applies<Type, Multiply>;
  constexpr bool divide = Applies<Type, Divide>;
  constexpr bool negate = Applies<Type, Negate>;
  constexpr bool constant_a = std::same_as<decltype(E.a), Number>;
  constexpr bool constant_b = std::same_as<decltype(E.b), Number>;

  if constexpr (negate && constant_a) {
    return Number{-E.a.value};
  } else if constexpr ((add || subtract || multiply || divide) && constant_a && constant_b) {
    return Number{Type::Op::value(E.a.value, E.b.value)};
  } else if constexpr (negate && Applies<decltype(E.a), Negate>) {
    return E.a.a;
  } else if constexpr ((multiply && (is(E.a, 0) || is(E.b, 0))) || (divide && is(E.a, 0))) {
    return Number{0};
  } else if constexpr (((add || subtract) && is(E.b, 0)) || ((multiply || divide) && is(E.b, 1))) {
    return E.a;
  } else if constexpr ((add && is(E.a, 0)) || (multiply && is(E.a, 1)) ||
                       (Applies<Type, Where> && identical(E.b, E.c))) {
    return E.b;
  } else if constexpr ((subtract && is(E.a, 0)) || (multiply && is(E.a, -1))) {
    return simplify_node<-E.b>();
  } else if constexpr (multiply && is(E.b, -1)) {
    return simplify_node<-E.a>();
  } else if constexpr (multiply && constant_a && requires {
                         requires Applies<decltype(E.b), Multiply>;
                         Number{E.b.a};
                       }) {
    return simplify_node<make<Multiply>(E.a.value * E.b.a.value, E.b.b)>();
  } else {
    return E;
  }
}

/// `E`, simplified from its leaves up, with each copy of `Known` replaced by the variable `Name`.
template <auto E, auto Known, auto Name>
consteval auto simplify() {
  if constexpr (!Branch<TypeOf<E>>) {
    return E;
  } else if constexpr (identical(E, Known)) {
    return Name;
  } else {
    constexpr auto a = simplify<E.a, Known, Name>();
    constexpr auto b = simplify<E.b, Known, Name>();
    constexpr auto c = simplify<E.c, Known, Name>();
    return simplify_node<Node<typename TypeOf<E>::Op, TypeOf<a>, TypeOf<b>, TypeOf<c>>{a, b, c}>();
  }
}

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
