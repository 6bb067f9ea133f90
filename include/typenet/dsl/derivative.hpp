#pragma once

#include <cstddef>

#include <typenet/dsl/simplify.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

/// `outer` times the derivative of `e` by variable number N. The chain rule runs from the outside
/// in, so that a choice encloses every factor of its branches, and a branch not taken cannot give
/// infinity times zero.
template <std::size_t N, class E>
constexpr auto chain(E e, auto outer) {
  if constexpr (!mentions<E, N>) {
    return Number{0};
  } else if constexpr (!Branch<E>) {
    return outer;
  } else if constexpr (Comparison<typename E::Op>) {
    return Number{0};
  } else if constexpr (Applies<E, Where>) {
    return make<Where>(e.a, chain<N>(e.b, outer), chain<N>(e.c, outer));
  } else if constexpr (Choice<typename E::Op>) {
    return where(E::Op::chose_first(e, e.b), chain<N>(e.a, outer), chain<N>(e.b, outer));
  } else if constexpr (std::same_as<decltype(e.b), NoOperand>) {
    return chain<N>(e.a, make<Multiply>(outer, E::Op::partial(e, e.a)));
  } else {
    const auto [by_a, by_b] = E::Op::partials(e, e.a, e.b);
    return make<Add>(chain<N>(e.a, make<Multiply>(outer, by_a)),
                     chain<N>(e.b, make<Multiply>(outer, by_b)));
  }
}

/// The derivative of `E` by the variable `By`. In it the variable `Result` stands for the value of
/// `E` itself. The derivative of tanh(x), for example, is 1 - square(Result), which needs no x.
template <auto E, auto By, auto Result>
inline constexpr auto derivative = simplify<chain<By.number>(E, Number{1}), E, Result>();

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
