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
#include <tuple>
#include <type_traits>
#include <utility>

#include <typenet/inspect/affine.hpp>
#include <typenet/inspect/outline.hpp>
#include <typenet/inspect/partition.hpp>
#include <typenet/layer/dropout.hpp>
#include <typenet/layer/gated.hpp>
#include <typenet/layer/residual.hpp>
#include <typenet/model/arguments.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The code of a `Residual`, and of a `Gated`.
template <class Code>
concept OneBranch = HasBranches<Code> && std::tuple_size_v<typename Code::Branches> == 1;
template <class Code>
concept TwoBranches = HasBranches<Code> && std::tuple_size_v<typename Code::Branches> == 2;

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

/// The folded form of the graph `G`, in which layers of the types `Kept` stay as they are.
template <class G, class... Kept>
class Folding {
  using Indices = std::make_index_sequence<node_count<G>>;

  template <class L>
  static constexpr bool kept = (std::same_as<L, Kept> || ...);

  template <class N, class L = typename N::Layer>
  static constexpr bool dropped = (N::passive || is_dropout<L>) && !kept<L>;

  /// The layers that do something in inference, each as a group of one.
  static constexpr auto layers = []<std::size_t... I>(std::index_sequence<I...>) {
    Groups<sizeof...(I)> all;
    [[maybe_unused]] const auto add = [&]<class N>(N, std::size_t index) {
      using L = typename N::Layer;
      if (!dropped<N>) {
        all = all.with(
            {.begin = index,
             .end = index + 1,
             .inputs = N::Takes::features,
             .outputs = N::Gives::features,
             .cost = sum_over_tensors(N::Code::tensors, [](auto& tensor) { return tensor.size(); }),
             .affine = is_affine<L> && !kept<L>,
             .dense = IsLinear<L>,
             .biased = N::Code::tensors.size() > 1});
      }
    };
    (add(NodeAt<G, I>{}, I), ...);
    return all;
  }(Indices{});

  static constexpr auto groups = cheapest(layers);

  /// Where each node's tensors begin.
  static constexpr auto offsets = []<std::size_t... I>(std::index_sequence<I...>) {
    [[maybe_unused]] std::size_t end = 0;
    return std::array<std::size_t, sizeof...(I)>{
        std::exchange(end, end + extent_of(NodeAt<G, I>::Code::tensors))...};
  }(Indices{});

  template <class Branch>
  using Inside = Folding<Branch, Kept...>;

  /// The layer that stands for group J.
  template <std::size_t J>
  static constexpr auto layer() {
    constexpr Group group = groups.list[J];
    using N = NodeAt<G, group.begin>;
    using Code = typename N::Code;
    if constexpr (group.rewritten && group.dense) {
      return Linear<group.inputs, group.outputs,
                    std::conditional_t<group.biased, WithBias, NoBias>>{};
    } else if constexpr (group.rewritten) {
      return Rescale<group.outputs>{};
    } else if constexpr (OneBranch<Code> && !kept<typename N::Layer>) {
      return Inside<typename Code::Body>::template as<Residual>();
    } else if constexpr (TwoBranches<Code> && !kept<typename N::Layer>) {
      return Gated<decltype(Inside<typename Code::Left>::template as<Seq>()),
                   decltype(Inside<typename Code::Right>::template as<Seq>())>{};
    } else {
      return typename N::Layer{};
    }
  }

  template <std::size_t J, class T>
  static T* write_group(const T* values, T* to) {
    static constexpr Group group = groups.list[J];
    using N = NodeAt<G, group.begin>;
    using Code = typename N::Code;
    using Result = decltype(layer<J>());
    const T* const from = values + offsets[group.begin];
    if constexpr (group.rewritten) {
      Affine map{group.inputs};
      const auto add = [&]<std::size_t I>(Size<I>) {
        if constexpr (!dropped<NodeAt<G, I>>) {
          fold_into<typename NodeAt<G, I>::Layer>(map, values + offsets[I]);
        }
      };
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        (add(Size<group.begin + I>{}), ...);
      }(std::make_index_sequence<group.end - group.begin>{});
      write_folded(map, laid_out(Result::tensors), to, describe<typename N::Layer>());
      return to + extent_of(Result::tensors);
    } else if constexpr (OneBranch<Code> && !kept<typename N::Layer>) {
      return Inside<typename Code::Body>::write(from, to);
    } else if constexpr (TwoBranches<Code> && !kept<typename N::Layer>) {
      return Inside<typename Code::Right>::write(from + Code::Left::extent,
                                                 Inside<typename Code::Left>::write(from, to));
    } else {
      return std::copy_n(from, extent_of(Code::tensors), to);
    }
  }

 public:
  /// The folded layers, after `Front`, as the children of `Holder`.
  template <template <class...> class Holder, class... Front>
  static constexpr auto as() {
    return []<std::size_t... J>(std::index_sequence<J...>) {
      return Holder<Front..., decltype(layer<J>())...>{};
    }(std::make_index_sequence<groups.count>{});
  }

  /// Writes their tensors from those of `G`, and returns where they end.
  template <class T>
  static T* write([[maybe_unused]] const T* values, T* to) {
    [&]<std::size_t... J>(std::index_sequence<J...>) {
      ((to = write_group<J>(values, to)), ...);
    }(std::make_index_sequence<groups.count>{});
    return to;
  }
};

/// The width is stated anew if the layer that stated it has gone.
template <class G, class F, class Net = decltype(F::template as<Seq>())>
using FoldedNet = std::conditional_t<Stated<Net>::takes == G::inputs, Net,
                                     decltype(F::template as<Seq, Input<G::inputs>>())>;

}  // namespace detail

/// The network of `fold<Kept...>(model)`: a flat `Seq`, without names.
template <class Net, class... Kept>
using Folded =
    detail::FoldedNet<detail::GraphOf<Net>, detail::Folding<detail::GraphOf<Net>, Kept...>>;

/// A model with the same outputs and no more numbers. Neighbouring `Linear`, scaling and
/// `BatchNorm` layers become one where that is cheaper, and `Dropout` and `Identity` go. Layers of
/// the types `Kept` stay. Throws `Error`, naming the layer to keep, if accuracy would be lost.
template <class... Kept, AnyModel M>
[[nodiscard]] Model<Folded<typename M::Net, Kept...>, typename M::Scalar> fold(const M& model) {
  static_assert(M::Graph::format.is_native(),
                "fold a float model, then convert the result to BFloat16");
  Model<Folded<typename M::Net, Kept...>, typename M::Scalar> folded;
  folded.rewrite([&](auto* packed) {
    detail::Folding<typename M::Graph, Kept...>::write(model.packed().data(), packed);
  });
  return folded;
}

// For a wrong first argument: see `detail::WrongModel`.
template <class... Kept>
Model<Input<1>> fold(detail::WrongModel);

}  // namespace typenet::inline TYPENET_TARGET
