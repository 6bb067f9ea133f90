#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include <typenet/dsl/hazard.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

/// What the variables stand for, in the order of their numbers.
template <detail::simd::AnyPack P, std::size_t N>
using Values = std::array<P, N>;

/// Stands in for a mask that is true in every lane.
struct AllLanes {};

template <class Test>
TYPENET_INLINE constexpr Test operator&&(AllLanes /*all*/, Test some) {
  return some;
}

/// The value of `E` in the lanes that are `wanted`. The others raise no floating-point exception.
template <auto E, class P, std::size_t N, class Lanes = AllLanes>
TYPENET_INLINE constexpr P evaluate(const Values<P, N>& values, Lanes wanted = {});

template <auto E, class P, std::size_t N>
TYPENET_INLINE constexpr typename P::Test holds(const Values<P, N>& values, auto wanted) {
  if constexpr (requires { requires Comparison<typename TypeOf<E>::Op>; }) {
    return TypeOf<E>::Op::holds(evaluate<E.a>(values, wanted), evaluate<E.b>(values, wanted));
  } else {
    return evaluate<E>(values, wanted) != 0;
  }
}

/// Evaluates `Operand`, the last operand of `E`. If `E` could raise a floating-point exception, the
/// lanes that are not wanted get the harmless value 1.
template <auto E, auto Operand, class P, std::size_t N, class Lanes>
TYPENET_INLINE constexpr P last_operand(const Values<P, N>& values, Lanes wanted) {
  const P operand = evaluate<Operand>(values, wanted);
  if constexpr ((Hazard<TypeOf<E>> || amplifies(E)) && !std::same_as<Lanes, AllLanes>) {
    return opaque(select(wanted, operand, 1));  // Without `opaque`, clang drops the unused 1.
  }
  return operand;
}

template <auto E, class P, std::size_t N>
TYPENET_INLINE constexpr P evaluate_node(const Values<P, N>& values, auto wanted) {
  using Op = typename TypeOf<E>::Op;
  if constexpr (Comparison<Op>) {
    return select(holds<E>(values, wanted), 1, P{0});
  } else if constexpr (std::same_as<Op, Where>) {
    const auto condition = holds<E.a>(values, wanted);
    const auto first = wanted && condition;
    const auto second = wanted && !condition;
    if constexpr (P::lanes == 1) {
      // A constant expression may not compute a NaN, even one that it then drops.
      if (std::is_constant_evaluated()) {
        return any(condition) ? evaluate<E.b>(values, first) : evaluate<E.c>(values, second);
      }
    }
    return select(condition, evaluate<E.b>(values, first), evaluate<E.c>(values, second));
  } else if constexpr (std::same_as<decltype(E.b), NoOperand>) {
    return Op::value(last_operand<E, E.a>(values, wanted));
  } else if constexpr (Choice<Op> && !std::same_as<decltype(E.b), Number>) {
    const P b = evaluate<E.b>(values, wanted);
    // NOLINTNEXTLINE(*-redundant-expression)
    return select(b == b, Op::value(evaluate<E.a>(values, wanted), b), b);
  } else {
    return Op::value(evaluate<E.a>(values, wanted), last_operand<E, E.b>(values, wanted));
  }
}

template <auto E, class P, std::size_t N, class Lanes>
TYPENET_INLINE constexpr P evaluate(const Values<P, N>& values, [[maybe_unused]] Lanes wanted) {
  if constexpr (Branch<TypeOf<E>>) {
    return evaluate_node<E>(values, wanted);
  } else if constexpr (std::same_as<TypeOf<E>, Number>) {
    return E.value;
  } else {
    return values[E.number];
  }
}

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
