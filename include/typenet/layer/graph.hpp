// A network bound to the shape of its input: its nodes, its tensors, its first shape error, and the
// chain that computes it.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <typenet/core/hana.hpp>
#include <typenet/layer/activation.hpp>
#include <typenet/layer/chain.hpp>
#include <typenet/layer/seq.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class L, class Shape>
struct BoundTo {
  using Type = L;
};

template <class L, class Shape>
  requires requires { typename L::template Bound<Shape>; }
struct BoundTo<L, Shape> {
  using Type = typename L::template Bound<Shape>;
};

/// A leaf, and the shape that reaches it.
template <class L, class In>
struct BoundLayer {
  using Layer = L;
  using Code = typename BoundTo<L, In>::Type;
  using Takes = In;
  using Gives = std::conditional_t<Code::Gives::features == 0, In, typename Code::Gives>;

  static constexpr bool passive = requires { requires L::passive; };
  static constexpr protocol::Fault fault =
      L::Takes::features == 0 || L::Takes::features == In::features
          ? Code::fault
          : protocol::Fault{protocol::Fault::layer_width, L::Takes::features, In::features};
};

// These two build their lists backwards, by pack expansion. `hana::append` would instantiate a
// function for each element of each list so far, which is slow in a deep network.

/// Adds a node for the next leaf. The list starts with one that gives the input.
struct Bind {
  template <class Previous, class... Earlier, class L>
  constexpr auto operator()(hana::basic_tuple<Previous, Earlier...> /*nodes*/, L /*leaf*/) const {
    return hana::basic_tuple<BoundLayer<L, typename Previous::Gives>, Previous, Earlier...>{};
  }
};

/// Adds a node to a list of stages. An activation joins the last stage, if that has none yet.
struct Fuse {
  template <class... Stages, class N>
  constexpr auto operator()(hana::basic_tuple<Stages...> stages, N /*node*/) const {
    using L = typename N::Layer;
    constexpr std::size_t in = N::Takes::features;
    constexpr std::array<bool, sizeof...(Stages) + 1> activated{Stages::activated..., true};
    static_assert(
        !Elementwise<L> || !HasForward<L>,
        "an activation is its expression: for a forward of your own, derive from protocol::Layer");
    if constexpr (N::passive) {
      return stages;
    } else if constexpr (!Elementwise<L>) {
      return hana::basic_tuple<Stage<typename N::Code, void, in, N::Gives::features>, Stages...>{};
    } else if constexpr (activated.front()) {
      return hana::basic_tuple<Stage<Copy, typename L::Function, in, in>, Stages...>{};
    } else {
      return []<class Last, class... Earlier>(hana::basic_tuple<Last, Earlier...>) {
        return hana::basic_tuple<Stage<typename Last::Code, typename L::Function, Last::inputs, in>,
                                 Earlier...>{};
      }(stages);
    }
  }
};

template <std::size_t Inputs, class... Stages>
auto chain_of(hana::basic_tuple<Stages...>)
    -> std::conditional_t<sizeof...(Stages) == 0, Chain<Stage<Copy, void, Inputs, Inputs>>,
                          Chain<Stages...>>;

template <class Net, class In>
using NodesOf = decltype(hana::reverse(
    hana::fold_left(leaves<Net>(), hana::basic_tuple<BoundLayer<Identity, In>>{}, Bind{})));

template <class Net, class In, class Nodes = NodesOf<Net, In>>
struct Graph;

template <class Net, class In, class Start, class... N>
struct Graph<Net, In, hana::basic_tuple<Start, N...>> {
  using Nodes = hana::basic_tuple<N...>;
  static constexpr auto place = places<Net>();

  static constexpr NumberFormat format{};
  static constexpr std::size_t inputs = In::features;
  static constexpr std::size_t outputs = std::array{inputs, N::Gives::features...}.back();

  static constexpr auto tensors = []<std::size_t... I>(std::index_sequence<I...>) {
    return laid_out(join<protocol::Tensor>(under(place[I].prefix, N::Code::tensors)...));
  }(std::index_sequence_for<N...>{});
  static constexpr std::size_t extent = extent_of(tensors);

  static constexpr protocol::Fault fault = [] {
    const std::array<protocol::Fault, sizeof...(N)> faults{N::fault...};
    for (std::size_t i = 0; i < faults.size(); ++i) {
      if (protocol::Fault first = faults[i]; first.kind != protocol::Fault::none) {
        for (std::size_t level = place[i].depth;
             level-- > 0 && first.depth < first.position.size();) {
          first.position[first.depth++] = place[i].position[level];
        }
        return first;
      }
    }
    return protocol::Fault{};
  }();

  /// The chain of the first `Count` nodes.
  template <std::size_t Count>
  using Front = decltype(chain_of<inputs>(hana::reverse(
      hana::fold_left(hana::take_front_c<Count>(Nodes{}), hana::basic_tuple<>{}, Fuse{}))));
  using Whole = Front<sizeof...(N)>;

  /// The index of the last node that does anything, its layer, and the chain before it.
  static constexpr std::size_t last = [] {
    const std::array<bool, sizeof...(N)> passive{N::passive...};
    std::size_t count = passive.size();
    while (count > 1 && passive[count - 1]) {
      --count;
    }
    return count > 0 ? count - 1 : 0;
  }();
  using Last = std::tuple_element_t<last, std::tuple<typename N::Layer..., Identity>>;
  using BeforeLast = Front<last>;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
