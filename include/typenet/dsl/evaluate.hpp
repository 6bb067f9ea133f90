#pragma once

#include <concepts>
#include <type_traits>

#include <typenet/dsl/simplify.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

/// What the variables stand for. `input` is both `x` and `y`.
template <simd::AnyPack P>
struct Values {
  P input = 0;
  P target = 0;
  P setting = 0;
  P result = 0;
};

template <auto E, class P>
TYPENET_INLINE constexpr P evaluate(const Values<P>& values);

template <auto E, class P>
TYPENET_INLINE constexpr typename P::Test holds(const Values<P>& values) {
  if constexpr (requires { requires Comparison<typename TypeOf<E>::Op>; }) {
    return TypeOf<E>::Op::holds(evaluate<E.a>(values), evaluate<E.b>(values));
  } else {
    return evaluate<E>(values) != 0;
  }
}

template <auto E, class P>
TYPENET_INLINE constexpr P evaluate_node(const Values<P>& values) {
  using Op = typename TypeOf<E>::Op;
  if constexpr (Comparison<Op>) {
    return select(holds<E>(values), 1, P{0});
  } else if constexpr (std::same_as<Op, Where>) {
    const auto condition = holds<E.a>(values);
    if constexpr (P::lanes == 1) {
      // A constant expression may not compute a NaN, even one that it then drops.
      if (std::is_constant_evaluated()) {
        return any(condition) ? evaluate<E.b>(values) : evaluate<E.c>(values);
      }
    }
    return select(condition, evaluate<E.b>(values), evaluate<E.c>(values));
  } else if constexpr (std::same_as<decltype(E.b), NoOperand>) {
    return Op::value(evaluate<E.a>(values));
  } else if constexpr (Choice<Op> && !std::same_as<decltype(E.b), Number>) {
    const P b = evaluate<E.b>(values);
    return select(b == b, Op::value(evaluate<E.a>(values), b),
                  b);  // NOLINT(*-redundant-expression)
  } else {
    return Op::value(evaluate<E.a>(values), evaluate<E.b>(values));
  }
}

template <auto E, class P>
TYPENET_INLINE constexpr P evaluate(const Values<P>& values) {
  if constexpr (Branch<TypeOf<E>>) {
    return evaluate_node<E>(values);
  } else if constexpr (std::same_as<TypeOf<E>, Number>) {
    return E.value;
  } else if constexpr (E.symbol == Symbol::t) {
    return values.target;
  } else if constexpr (E.symbol == Symbol::setting) {
    return values.setting;
  } else if constexpr (E.symbol == Symbol::result) {
    return values.result;
  } else {
    return values.input;
  }
}

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
