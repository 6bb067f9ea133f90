#pragma once

#include <typenet/dsl/simplify.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

/// `outer` times the derivative of `e`. The chain rule runs from the outside in, so that a choice
/// encloses every factor of its branches, and a branch not taken cannot give infinity times zero.
template <Symbol S, class E>
constexpr auto chain(E e, auto outer) {
  if constexpr (!mentions<E, S>) {
    return Number{0};
  } else if constexpr (!Branch<E>) {
    return outer;
  } else if constexpr (Comparison<typename E::Op>) {
    return Number{0};
  } else if constexpr (Applies<E, Where>) {
    return make<Where>(e.a, chain<S>(e.b, outer), chain<S>(e.c, outer));
  } else if constexpr (Choice<typename E::Op>) {
    return where(E::Op::chose_first(e, e.b), chain<S>(e.a, outer), chain<S>(e.b, outer));
  } else if constexpr (std::same_as<decltype(e.b), NoOperand>) {
    return chain<S>(e.a, make<Multiply>(outer, E::Op::partial(e, e.a)));
  } else {
    const auto [by_a, by_b] = E::Op::partials(e, e.a, e.b);
    return make<Add>(chain<S>(e.a, make<Multiply>(outer, by_a)),
                     chain<S>(e.b, make<Multiply>(outer, by_b)));
  }
}

/// The derivative of `E` by `S`. It uses `result` for `E` itself, and so may not need `S` at all.
template <auto E, Symbol S>
inline constexpr auto derivative = simplify<chain<S>(E, Number{1}), E>();

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
