// The layers that only order, name or freeze others.
#pragma once

#include <concepts>

#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Layers one after another. The tensors of child i are named under "i.".
template <class... L>
struct Seq {
  static constexpr detail::Record<Seq, L...> record{"Seq"};
  using Children = Seq;
};

/// `L`, under this name in place of its index.
template <Literal Name, class L>
struct Named {
  static constexpr detail::Record<Named, L> record{"Named", {Name.view()}};
  static constexpr auto label = Name;
  using Inner = L;
};

/// `L`, under the same names, which training leaves as it is. Gradients still pass through it. The
/// layers in it that have tensors run as they do in evaluation, and `Dropout` still drops.
template <class L>
struct Frozen {
  static constexpr detail::Record<Frozen, L> record{"Frozen"};
  using Thawed = L;
};

namespace detail {

template <class L>
concept Sequence = requires { typename L::Children; };

template <class L>
concept Labelled = requires {
  typename L::Inner;
  L::label;
};

template <class L>
concept IsFrozen = std::derived_from<L, Frozen<typename L::Thawed>>;

template <class L>
concept AnyLayer =
    Sequence<L> || Labelled<L> || IsFrozen<L> || std::derived_from<L, protocol::Layer>;

/// The base of a layer that is built from others, which it gives as `Parts`. Reports and errors
/// show it as one layer. Its parts have no tensors.
struct Composite : protocol::Layer {};

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
