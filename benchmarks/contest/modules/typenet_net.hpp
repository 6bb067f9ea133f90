// The typenet network of a shape.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <typenet/typenet.hpp>

#include "../shape.hpp"

namespace bench {

template <Function F>
using ActivationOf = std::tuple_element_t<
    static_cast<std::size_t>(F),
    std::tuple<typenet::Identity, typenet::ReLU, typenet::Tanh, typenet::Sigmoid, typenet::ELU<>>>;

template <Shape S, std::size_t I>
using LayerOf =
    std::conditional_t<I % 2 == 0, typenet::Linear<S.widths[I / 2], S.widths[I / 2 + 1]>,
                       ActivationOf<S.after(I / 2)>>;

template <Shape S, std::size_t... I>
typenet::Seq<LayerOf<S, I>...> sequence_of(std::index_sequence<I...>);

/// The flat `Seq` that a user would write.
template <Shape S>
using NetOf = decltype(sequence_of<S>(
    std::make_index_sequence<2 * S.layers - (S.last == Function::identity ? 1 : 0)>{}));

}  // namespace bench
