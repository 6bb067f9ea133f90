// Walks a network's type, and fills its table. To *bind* a layer is to tell it the shape that
// reaches it.
//
// `Bind<L, Scope>` has three members:
//
// - `After`, the scope for the next layer;
// - `Nodes`, a `BoundLayer` for each node that the layer adds to the table;
// - `walk(table, place, previous)`, which adds those nodes, and returns the one with its result.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <typenet/core/hana.hpp>
#include <typenet/core/type_list.hpp>
#include <typenet/graph/nodes.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// The types of a node: the layer as it was written, and what has its tensors and functions.
template <class L, class C = protocol::Layer>
struct BoundLayer {
  using Layer = L;
  using Code = C;
};

template <Literal Name, Dimensions Shape>
struct KeptShape {};

/// What a layer can read: an input of this shape, and the values that have been kept so far.
template <Dimensions Shape, class KeptShapes = TypeList<>>
struct Scope {
  static constexpr Dimensions shape = Shape;
  using Kept = KeptShapes;
};

/// The shape last kept under this name. It has no axes if there is none.
template <Literal... Names, Dimensions... Shapes>
constexpr Dimensions find_shape(TypeList<KeptShape<Names, Shapes>...> /*kept*/,
                                [[maybe_unused]] std::string_view name) {
  Dimensions found;
  for (const Dimensions& shape : {found, (Names.view() == name ? Shapes : found)...}) {
    found = shape.rank > 0 ? shape : found;
  }
  return found;
}

template <class L, class S>
struct Bind;

template <class L, Dimensions In>
struct NodeTypes : std::type_identity<BoundLayer<L>> {};

template <std::derived_from<protocol::Layer> L, Dimensions In>
struct NodeTypes<L, In> : std::type_identity<BoundLayer<L, CodeOf<L, In>>> {};

template <class L, class S>
struct BindLeaf {
  static constexpr Leaf leaf = leaf_of<L, S::shape>();
  static constexpr Dimensions shape = leaf.node.shape;
  using Types = typename NodeTypes<L, S::shape>::type;
  using After = Scope<shape, typename S::Kept>;
  using Nodes = TypeList<Types>;

  static constexpr std::size_t walk(auto& table, const Place& place, std::size_t previous) {
    table.report(leaf.fault, place);
    Edge edge = leaf.edge;
    edge.node = edge.node == absent ? absent : previous;
    const std::size_t index =
        table.add(leaf.node, place, previous, {&edge, 1}, Types::Code::tensors);
    if (!leaf.node.passive) {
      table.nodes[index].key = table.keys.next(leaf.node.kind == GraphNode::elementwise);
    }
    return index;
  }
};

template <class L, class S>
struct BindKeep : BindLeaf<L, S> {
  using After =
      Scope<S::shape, Concatenated<typename S::Kept, TypeList<KeptShape<L::kept_as, S::shape>>>>;
};

template <class L, class S>
struct BindFrom {
  static constexpr std::string_view name = L::taken_from.view();
  static constexpr Dimensions found = find_shape(typename S::Kept{}, name);
  static constexpr Dimensions shape = found.rank > 0 ? found : S::shape;
  using After = Scope<shape, typename S::Kept>;
  using Nodes = TypeList<BoundLayer<L>>;

  static constexpr std::size_t walk(auto& table, const Place& place, std::size_t previous) {
    if (found.rank == 0) {
      table.report({.kind = protocol::Fault::unknown_name, .name = name}, place);
    }
    const Edge edge{found.rank > 0 ? table.find_kept(name) : previous};
    return table.add({.shape = shape}, place, previous, {&edge, 1});
  }
};

/// Some layers that have been bound in turn, with the scope after the last and all their nodes.
template <class S, class N, class... B>
struct BoundList {
  using After = S;
  using Nodes = N;
  using Binds = TypeList<B...>;
};

/// Binds one more layer. If `Fork` is a scope, the layers are branches that all take its input.
template <class Fork>
struct BindNext {
  template <class S, class N, class... B, class L>
  constexpr auto operator()(BoundList<S, N, B...> /*earlier*/,
                            std::type_identity<L> /*next*/) const {
    using Source = std::conditional_t<std::is_void_v<Fork>, S, Fork>;
    using Next = Bind<L, Scope<Source::shape, typename S::Kept>>;
    return BoundList<typename Next::After, Concatenated<N, typename Next::Nodes>, B..., Next>{};
  }
};

template <class S, class Fork, class... L>
auto bind_each(Seq<L...>)
    -> decltype(hana::fold_left(hana::basic_tuple<std::type_identity<L>...>{},
                                BoundList<S, TypeList<>>{}, BindNext<Fork>{}));

/// Whether a child has a name in place of its index.
template <class L>
inline constexpr bool has_label = Labelled<L>;
template <IsFrozen L>
inline constexpr bool has_label<L> = has_label<typename L::Thawed>;

template <class L, class S>
struct BindSeq : decltype(bind_each<S, void>(typename L::Children{})) {
  static constexpr std::size_t walk(auto& table, const Place& place, std::size_t previous) {
    return [&]<class... Child, class... After>(TypeList<Bind<Child, After>...>) {
      std::size_t index = 0;
      // A list of calls runs in order, and unlike a fold expression it can have any length.
      const std::size_t results[]{
          (previous = Bind<Child, After>::walk(table, place.child(index++, has_label<Child>),
                                               previous))...};
      return results[sizeof...(Child) - 1];
    }(typename BindSeq::Binds{});
  }
};

template <class L, class S, class List = decltype(bind_each<S, S>(typename L::Branches{})),
          class Binds = typename List::Binds>
struct BindJoin;

template <class L, class S, class List, class... Branch, class... Scopes>
struct BindJoin<L, S, List, TypeList<Bind<Branch, Scopes>...>> {
  static_assert(!HasForward<L>,
                "a join is its branches: for a forward of your own, derive from protocol::Layer");
  static constexpr auto join =
      junction_of<L, sizeof...(Branch)>(S::shape, {Bind<Branch, Scopes>::After::shape...});
  static constexpr Dimensions shape = join.node.shape;
  using After = Scope<shape, typename List::After::Kept>;
  using Nodes = Concatenated<typename List::Nodes, TypeList<BoundLayer<L, L>>>;

  static constexpr std::size_t walk(auto& table, const Place& place, std::size_t previous) {
    const std::size_t first_inner = table.nodes.count;
    const KeyMap key = table.keys.next(false);
    const KeyCounter outer_keys = table.keys;
    auto edges = join.edges;
    std::size_t index = 0;
    [[maybe_unused]] const auto branch = [&]<class B>(std::type_identity<B>, bool labelled) {
      Place inner = L::numbers_branches ? place.child(index, labelled) : place;
      ++inner.depth;
      table.keys = {L::numbers_branches ? key.child(index) : key};
      const std::size_t result = B::walk(table, inner, previous);
      edges[index].node = edges[index].node == absent ? absent : result;
      return index++;
    };
    [[maybe_unused]] const std::size_t in_order[]{
        0, branch(std::type_identity<Bind<Branch, Scopes>>{}, has_label<Branch>)...};
    table.keys = outer_keys;
    table.report(join.fault, place);
    const std::size_t node = table.add(join.node, place, previous, edges);
    table.nodes[node].first_inner = first_inner;
    return node;
  }
};

/// Its parts, hidden, and then a node that stands for the whole.
template <class L, class S, class Parts = Bind<typename L::Parts, S>>
struct BindComposite {
  using After = typename Parts::After;
  using Nodes = Concatenated<typename Parts::Nodes, TypeList<BoundLayer<L>>>;

  static constexpr std::size_t walk(auto& table, const Place& place, std::size_t previous) {
    const std::size_t first_inner = table.nodes.count;
    Place inner = place;
    inner.hidden = true;
    table.report(L::fault, place);
    const Edge edge{Parts::walk(table, inner, previous)};
    const std::size_t node = table.add({.shape = After::shape}, place, previous, {&edge, 1});
    table.nodes[node].first_inner = first_inner;
    return node;
  }
};

template <class L, class S, class Inner = Bind<typename L::Inner, S>>
struct BindNamed : Inner {
  static constexpr std::size_t walk(auto& table, Place place, std::size_t previous) {
    place.path = place.path / L::label.view();
    return Inner::walk(table, place, previous);
  }
};

template <class L, class S, class Inner = Bind<typename L::Thawed, S>>
struct BindFrozen : Inner {
  static constexpr std::size_t walk(auto& table, Place place, std::size_t previous) {
    place.frozen = true;
    return Inner::walk(table, place, previous);
  }
};

template <class L, class S>
consteval auto binder() {
  if constexpr (Labelled<L>) {
    return std::type_identity<BindNamed<L, S>>{};
  } else if constexpr (IsFrozen<L>) {
    return std::type_identity<BindFrozen<L, S>>{};
  } else if constexpr (requires { requires !std::same_as<typename L::Children, Seq<>>; }) {
    return std::type_identity<BindSeq<L, S>>{};
  } else if constexpr (std::derived_from<L, Join>) {
    return std::type_identity<BindJoin<L, S>>{};
  } else if constexpr (std::derived_from<L, Composite>) {
    return std::type_identity<BindComposite<L, S>>{};
  } else if constexpr (IsKeep<L>) {
    return std::type_identity<BindKeep<L, S>>{};
  } else if constexpr (IsFrom<L>) {
    return std::type_identity<BindFrom<L, S>>{};
  } else {
    return std::type_identity<BindLeaf<L, S>>{};
  }
}

template <class L, class S>
struct Bind : decltype(binder<L, S>())::type {};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
