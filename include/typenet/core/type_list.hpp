#pragma once

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Types in order. Unlike a tuple it has no members, so a long one is quick to compile.
template <class... T>
struct TypeList {};

template <class... A, class... B>
TypeList<A..., B...> operator+(TypeList<A...>, TypeList<B...>);

template <class A, class B>
using Concatenated = decltype(A{} + B{});

}  // namespace typenet::inline TYPENET_TARGET::detail
