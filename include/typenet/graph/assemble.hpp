// Makes the type of each stage from a program's operations: the way back from data to code.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <typenet/core/thresholds.hpp>
#include <typenet/graph/nodes.hpp>
#include <typenet/graph/operations.hpp>
#include <typenet/graph/stage.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

constexpr Location locate(const auto& list, const Operand& operand) {
  const Value& value = list.values[operand.value];
  return {value.offset, value.positions, value.width, operand.begin, operand.width};
}

/// How a stage's maps get their operands and leave their results. Register 0 has the head's result.
/// The next have those of the maps, and the rest have what is loaded from memory.
template <std::size_t Operands>
struct Wiring {
  std::size_t first_map = 0;
  std::size_t maps = 0;
  Location result{};
  bool guarded = false;
  FixedVector<Wire, Operands + threshold::stage_operations> wires{};
  std::size_t registers[Operands + 1]{};  ///< Of each operand of the stage.
};

template <std::size_t Operands>
constexpr Wiring<Operands> wire(const auto& table, const auto& list, StageRange stage) {
  const Operation& first = list.operations[stage.first];
  const std::size_t first_map = stage.first + (first.is_map() ? 0 : 1);
  Wiring<Operands> wiring{first_map, stage.end - first_map};
  if (first.result != absent) {
    wiring.result = locate(list, list.whole(first.result));
  }
  std::size_t next_register = wiring.maps + 1;
  for (std::size_t i = stage.first; i < stage.end && wiring.maps > 0; ++i) {
    const Operation& operation = list.operations[i];
    wiring.guarded =
        wiring.guarded || (operation.is_map() && table.nodes[operation.node].hazardous);
    for (std::size_t k = operation.first_operand; k < operation.end_operand; ++k) {
      const Operand& operand = list.operands[k];
      wiring.guarded = wiring.guarded || list.is_slice(operand);
      std::size_t writer = stage.first;
      while (writer < i && list.operations[writer].result != operand.value) {
        ++writer;
      }
      std::size_t& source = wiring.registers[k - first.first_operand];
      if (writer < i) {
        source = writer + 1 - first_map;
      } else if (operation.is_map()) {
        source = next_register++;
        wiring.wires.add({locate(list, operand), source, true});
      }
    }
    if (list.values[operation.result].offset != absent) {
      wiring.wires.add({locate(list, list.whole(operation.result)), i + 1 - first_map});
    }
  }
  return wiring;
}

/// The register that is this variable of a map. It is 0 for a variable that the map does not read.
constexpr std::size_t register_of(const auto& list, const auto& wiring, StageRange stage,
                                  std::size_t map, std::size_t variable) {
  const Operation& operation = list.operations[wiring.first_map + map];
  for (std::size_t k = operation.first_operand; k < operation.end_operand; ++k) {
    if (list.operands[k].variable == variable) {
      return wiring.registers[k - list.operations[stage.first].first_operand];
    }
  }
  return 0;
}

/// The expression of a map, whose node has the types `N` and so many edges.
template <Operation::Kind Kind, class N, std::size_t Index, std::size_t Edges>
consteval auto expression_of() {
  if constexpr (Kind == Operation::evaluate) {
    return N::Layer::expression;
  } else if constexpr (Kind == Operation::slope) {
    return partial<N::Layer::expression, Index, Edges>;
  } else if constexpr (Kind == Operation::gradient) {
    return dsl::in<Edges + 1> * partial<N::Layer::expression, Index, Edges>;
  } else if constexpr (Kind == Operation::product) {
    return dsl::in<0> * dsl::in<1>;
  } else if constexpr (Kind == Operation::sum) {
    return dsl::in<0> + dsl::in<1>;
  } else if constexpr (Kind == Operation::copy) {
    return dsl::in<0>;
  } else {
    return Number{0};
  }
}

/// The stages of a short pass are inlined if they are small.
constexpr Inlining inlining(const auto& table, const auto& tensors, const auto& list,
                            StageRange stage) {
  const Operation& first = list.operations[stage.first];
  const bool is_layer = first.kind <= Operation::backward;
  const GraphNode& node = table.nodes[first.node];
  const Operand out = first.kind == Operation::backward ? list.operands[first.first_operand + 1]
                                                        : list.whole(first.result);
  const std::size_t work = list.values[out.value].positions * out.width *
                           (is_layer ? list.operands[first.first_operand].width : out.width);
  std::size_t extent = 0;
  for (std::size_t i = 0; is_layer && i < node.tensors; ++i) {
    extent += tensors[node.first_tensor + i].extent;
  }
  const bool brief = list.forward_stages <= (table.has_joins ? threshold::inlined_stages_with_joins
                                                             : threshold::inlined_stages);
  return {brief && work <= threshold::small_product, brief && work <= threshold::tiny_product &&
                                                         out.width <= threshold::tiny_width &&
                                                         extent <= threshold::tiny_extent};
}

/// The `Type` of stage I, where `P` has the graph `G` and its `list`.
template <class G, class P, std::size_t I>
struct StageAt {
  static constexpr StageRange stage = P::list.stages[I];
  static constexpr Operation first = P::list.operations[stage.first];
  static constexpr auto wiring =
      wire<P::list.operations[stage.end - 1].end_operand - first.first_operand>(G::table, P::list,
                                                                                stage);

  template <std::size_t M>
  struct MapAt {
    static constexpr Operation operation = P::list.operations[wiring.first_map + M];
    static constexpr auto expression =
        expression_of<operation.kind, typename G::template NodeAt<operation.node>, operation.index,
                      G::table.nodes[operation.node].edges>();

    template <std::size_t... V>
    static auto step(std::index_sequence<V...>)
        -> MapStep<expression, M + 1, register_of(P::list, wiring, stage, M, V)...>;
    using Type = decltype(step(std::make_index_sequence<bit_count(
                                   dsl::tree::variables<dsl::tree::TypeOf<expression>> | 1)>{}));
  };

  static consteval auto head() {
    if constexpr (first.is_map()) {
      return KernelHead<NoHead>{};
    } else if constexpr (first.kind == Operation::concatenate) {
      return KernelHead<Concatenate>{};
    } else if constexpr (constexpr std::size_t positions =
                             P::list.values[P::list.operands[first.first_operand].value].positions;
                         first.kind == Operation::rearrange) {
      constexpr kernel::Rearrangement how = P::list.rearrangements[first.index];
      return KernelHead<Rearrange<how, wiring.result.positions, positions>>{};
    } else {
      constexpr const GraphNode& node = G::table.nodes[first.node];
      constexpr Site site{node.tensors > 0 ? G::tensors[node.first_tensor].offset : 0,
                          first.saved != absent ? P::list.values[first.saved].offset : 0, positions,
                          node.key, node.frozen && (node.tensors > 0 || node.whole_batch)};
      return LayerHead<typename G::template NodeAt<first.node>::Code, site>{};
    }
  }

  template <std::size_t... M, std::size_t... W, std::size_t... K>
  static auto type(std::index_sequence<M...>, std::index_sequence<W...>, std::index_sequence<K...>)
      -> Stage<decltype(head()),
               Destination<Location{wiring.result}, wiring.guarded,
                           TypeList<typename MapAt<M>::Type...>, Wire{wiring.wires[W]}...>,
               inlining(G::table, G::tensors, P::list, stage),
               locate(P::list, P::list.operands[first.first_operand + K])...>;

  using Type = decltype(type(
      std::make_index_sequence<wiring.maps>{}, std::make_index_sequence<wiring.wires.count>{},
      std::make_index_sequence<(first.is_map() ? 0 : first.end_operand - first.first_operand)>{}));
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
