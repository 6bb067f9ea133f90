// Folds neighbouring layers into one, for inference.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <typenet/inspect/affine.hpp>
#include <typenet/inspect/partition.hpp>
#include <typenet/model/arguments.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

template <class L>
inline constexpr bool is_dropout = false;
template <Number Probability>
inline constexpr bool is_dropout<Dropout<Probability>> = true;

/// Adds the layer `L`, whose tensors are at `values`, to `map`.
template <class L, class T>
void fold_into(Affine& map, const T* values) {
  static constexpr auto table = laid_out(L::tensors);
  Affine::Tensors tensors;
  for (const protocol::Tensor& tensor : table) {
    const TensorView<T, double> view{tensor, values};
    tensors.emplace_back(view.begin(), view.end());
  }
  map.then(L{}, tensors, !table[0].is_unset(values));
}

/// Writes `map` as the tensors of a `Linear` or `Rescale`. `first` is the first layer in it.
template <class T>
void write_folded(const Affine& map, std::span<const protocol::Tensor> tensors, T* values,
                  const std::string& first) {
  constexpr double tolerance = std::same_as<T, float> ? 1e-4 : 1e-9;
  const char* const layer = first.c_str();
  if (const double error = map.cancelled() * std::numeric_limits<T>::epsilon(); error > tolerance) {
    fail(
        "folding %s would cause errors of about %.1g, since it removes an offset %.1g times what "
        "remains; fold<%s>(model) keeps that layer",
        layer, error, map.cancelled(), layer);
  }
  for (std::size_t which = 0; which < tensors.size(); ++which) {
    tensors[which].write(values, [&](std::size_t i) {
      const double value = (which == 0 ? map.weight() : map.bias())[i];
      if (!simd::is_finite(value) || std::abs(value) > std::numeric_limits<T>::max()) {
        fail("folding %s gives a number that is not finite; fold<%s>(model) keeps that layer",
             layer, layer);
      }
      return value;
    });
  }
}

/// The nodes from `first` up to `end` that lie inside none of the others.
template <class G>
constexpr auto outer_nodes(std::size_t first, std::size_t end) {
  FixedVector<std::size_t, G::table.size> found;
  for (; end > first; end = G::table.nodes[end - 1].first_inner) found.add(end - 1);
  std::reverse(found.items, found.items + found.count);
  return found;
}

/// The first node of each branch of a join, and then the join itself.
template <class G>
constexpr auto branch_bounds(std::size_t join) {
  const auto& nodes = G::table.nodes;
  FixedVector<std::size_t, G::table.size> bounds;
  for (const std::size_t i : outer_nodes<G>(nodes[join].first_inner, join)) {
    if (nodes[i].previous == nodes[join].previous) bounds.add(nodes[i].first_inner);
  }
  bounds.add(join);
  return bounds;
}

/// The folded form of the nodes of the graph `G` from `First` up to `End`, which are one branch or
/// the whole network. Layers of the types `Kept` stay as they are.
template <class G, std::size_t First, std::size_t End, class... Kept>
class Folding {
  static constexpr auto outer = outer_nodes<G>(First, End);

  template <std::size_t I>
  using LayerAt = typename G::template LayerAt<outer[I]>;
  template <std::size_t I>
  static constexpr bool kept = (std::same_as<LayerAt<I>, Kept> || ...);
  template <std::size_t I>
  static constexpr bool dropped =
      (G::table.nodes[outer[I]].passive || is_dropout<LayerAt<I>>) && !kept<I>;
  template <std::size_t I>
  static constexpr bool entered = std::derived_from<LayerAt<I>, Join> && !kept<I>;

  static constexpr auto tensors(std::size_t i) { return tensors_within<G>(outer[i]); }

  static constexpr Group single(std::size_t i, bool affine, bool dense) {
    const graph::GraphNode& node = G::table.nodes[outer[i]];
    return {.begin = i,
            .end = i + 1,
            .inputs = G::table.nodes[node.previous].shape.last(),
            .outputs = node.shape.last(),
            .cost = sum_over_tensors(tensors(i), [](auto& tensor) { return tensor.size(); }),
            .affine = affine && node.axis + 1 == node.shape.rank,
            .dense = dense,
            .biased = node.tensors > 1};
  }

  static constexpr auto groups = []<std::size_t... I>(std::index_sequence<I...>) {
    Groups<sizeof...(I)> all;
    ((all = dropped<I>
                ? all
                : all.with(single(I, is_affine<LayerAt<I>> && !kept<I>, IsLinear<LayerAt<I>>))),
     ...);
    return cheapest(all);
  }(std::make_index_sequence<outer.count>{});

  /// Calls `f` with the folding of each branch of outer node I.
  template <std::size_t I>
  static constexpr auto with_branches(auto f) {
    constexpr auto bounds = branch_bounds<G>(outer[I]);
    return [&]<std::size_t... B>(std::index_sequence<B...>) {
      return f(Folding<G, bounds[B], bounds[B + 1], Kept...>{}...);
    }(std::make_index_sequence<bounds.count - 1>{});
  }

  /// The layer that stands for group J.
  template <std::size_t J>
  static constexpr auto layer() {
    constexpr Group group = groups.list[J];
    using L = LayerAt<group.begin>;
    if constexpr (group.rewritten && group.dense) {
      return Linear<group.inputs, group.outputs,
                    std::conditional_t<group.biased, WithBias, NoBias>>{};
    } else if constexpr (group.rewritten) {
      return Rescale<group.outputs>{};
    } else if constexpr (entered<group.begin>) {
      return with_branches<group.begin>([]<class... B>(B...) {
        return typename L::template WithBranches<decltype(B::layers())...>{};
      });
    } else {
      return L{};
    }
  }

  template <std::size_t J, class T>
  static void write_group(const T* values, T*& to) {
    static constexpr Group group = groups.list[J];
    if constexpr (group.rewritten) {
      Affine map{group.inputs};
      const auto add = [&]<std::size_t I>(Size<I>) {
        if constexpr (!dropped<I>) fold_into<LayerAt<I>>(map, values + tensors(I)[0].offset);
      };
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        (add(Size<group.begin + I>{}), ...);
      }(std::make_index_sequence<group.end - group.begin>{});
      constexpr auto folded = laid_out(decltype(layer<J>())::tensors);
      write_folded(map, folded, to, describe<LayerAt<group.begin>>());
      to += extent_of(folded);
    } else if constexpr (entered<group.begin>) {
      with_branches<group.begin>([&]<class... B>(B...) { (B::write(values, to), ...); });
    } else {
      for (const protocol::Tensor& tensor : tensors(group.begin)) {
        to = std::copy_n(values + tensor.offset, tensor.extent, to);
      }
    }
  }

 public:
  /// The folded layers, after `Front`.
  template <class... Front>
  static constexpr auto layers() {
    return []<std::size_t... J>(std::index_sequence<J...>) {
      return Seq<Front..., decltype(layer<J>())...>{};
    }(std::make_index_sequence<groups.count>{});
  }

  /// Writes their tensors from those of `G`, and moves `to` past them.
  template <class T>
  static void write([[maybe_unused]] const T* values, [[maybe_unused]] T*& to) {
    [&]<std::size_t... J>(std::index_sequence<J...>) {
      (write_group<J>(values, to), ...);
    }(std::make_index_sequence<groups.count>{});
  }
};

/// The input's shape is stated anew if the layer that stated it has gone.
template <class G, class F, std::size_t... Axis>
auto folded_net(std::index_sequence<Axis...>)
    -> std::conditional_t<graph::statement<decltype(F::layers())>.shape == G::input_shape,
                          decltype(F::layers()),
                          decltype(F::template layers<Input<G::input_shape[Axis]...>>())>;

template <class G, class... Kept>
using WholeFolding = Folding<G, 1, G::table.size, Kept...>;

}  // namespace detail

/// The network of `fold<Kept...>(model)`: a flat `Seq`, without `Named` or `Frozen`.
template <class Net, class... Kept>
using Folded = decltype(detail::folded_net<detail::Graph<Net>,
                                           detail::WholeFolding<detail::Graph<Net>, Kept...>>(
    std::make_index_sequence<detail::Graph<Net>::input_shape.rank>{}));

/// A model with the same outputs and no more numbers. Neighbouring `Linear`, scaling and
/// `BatchNorm` layers become one where that is cheaper, and `Dropout` and `Identity` go. Layers of
/// the types `Kept` stay. Throws `Error`, naming the layer to keep, if accuracy would be lost.
template <class... Kept, AnyModel M>
[[nodiscard]] Model<Folded<typename M::Net, Kept...>, typename M::Scalar> fold(const M& model) {
  static_assert(M::Graph::format.is_native(),
                "fold a float model, then convert the result to BFloat16");
  Model<Folded<typename M::Net, Kept...>, typename M::Scalar> folded;
  folded.rewrite([&](auto* packed) {
    detail::WholeFolding<typename M::Graph, Kept...>::write(model.packed().data(), packed);
  });
  return folded;
}

// For a wrong first argument: see `detail::WrongModel`.
template <class... Kept>
Model<Input<1>> fold(detail::WrongModel);

}  // namespace typenet::inline TYPENET_TARGET
