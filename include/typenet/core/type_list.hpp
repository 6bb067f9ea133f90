#pragma once

#include <cstddef>
#include <utility>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Types in order. Unlike a tuple it has no members, so a long one is quick to compile.
template <class... T>
struct TypeList {};

template <class... A, class... B>
TypeList<A..., B...> operator+(TypeList<A...>, TypeList<B...>);

template <class A, class B>
using Concatenated = decltype(A{} + B{});

template <std::size_t I, class T>
struct NumberedType {};

template <class Indices, class List>
struct NumberedTypes;

template <std::size_t... I, class... T>
struct NumberedTypes<std::index_sequence<I...>, TypeList<T...>> : NumberedType<I, T>... {};

/// Makes each type of a list a base class that carries its index. `TypeAt` then finds a type by
/// overload resolution, without copying the list.
template <class... T>
NumberedTypes<std::index_sequence_for<T...>, TypeList<T...>> numbered(TypeList<T...>);

template <std::size_t I, class T>
T type_at(NumberedType<I, T>*);

template <std::size_t I, class Numbered>
using TypeAt = decltype(type_at<I>(static_cast<Numbered*>(nullptr)));

}  // namespace typenet::inline TYPENET_TARGET::detail
