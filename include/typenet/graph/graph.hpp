// A network's graph: its table, the types of its nodes, and the facts that follow from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include <typenet/graph/bind.hpp>
#include <typenet/graph/stated.hpp>

namespace typenet::inline TYPENET_TARGET::detail {
namespace graph {

template <class Root, class... N>
constexpr auto make_table(Dimensions input, TypeList<N...> /*nodes*/) {
  constexpr std::size_t tensors = [] {
    std::size_t sum = 0;
    for (const std::size_t count : {N::Code::tensors.size()...}) {
      sum += count;
    }
    return sum;
  }();
  Table<sizeof...(N) + 1, tensors> table;
  table.add({.kind = GraphNode::input, .shape = input, .passive = true}, {}, 0, {});
  Root::walk(table, {}, 0);
  table.finish();
  return table;
}

template <std::size_t Nodes, std::size_t Tensors>
constexpr auto tensors_of(const Table<Nodes, Tensors>& table) {
  std::array<protocol::Tensor, Tensors> tensors;
  std::copy_n(table.tensors.begin(), Tensors, tensors.begin());
  return laid_out(tensors);
}

/// The node that computes the values which this one passes on in the same order.
constexpr std::size_t origin(const auto& table, std::size_t index) {
  while (table.nodes[index].kind == GraphNode::reshape && table.nodes[index].edges > 0) {
    index = table.edge(table.nodes[index], 0).node;
  }
  return index;
}

constexpr bool all_that_learn_get_gradients(const auto& table) {
  const auto reached = table.ancestors(table.size - 1, true);
  for (std::size_t i = 0; i < table.size; ++i) {
    if (table.nodes[i].learns && !(reached[i] && table.nodes[i].differentiable)) {
      return false;
    }
  }
  return true;
}

/// The fewest positions of a layer that trains on its whole batch at once, or else `absent`.
constexpr std::size_t fewest_batch_positions(const auto& table) {
  std::size_t fewest = absent;
  for (const GraphNode& node : table.nodes) {
    fewest = node.whole_batch && !node.frozen ? std::min(fewest, node.positions()) : fewest;
  }
  return fewest;
}

}  // namespace graph

template <class Net>
struct Graph {
  static constexpr bool states_input = graph::statement<Net>.shape.rank > 0;
  static constexpr Dimensions input_shape =
      states_input ? graph::statement<Net>.shape : Dimensions{1};

  using Root = graph::Bind<Net, graph::Scope<input_shape>>;
  static constexpr auto table = graph::make_table<Root>(input_shape, typename Root::Nodes{});

  // As an alias, g++ would work this out again for each node.
  struct Nodes
      : decltype(numbered(TypeList<graph::BoundLayer<Identity>>{} + typename Root::Nodes{})){};
  /// The `BoundLayer` of node I.
  template <std::size_t I>
  using NodeAt = TypeAt<I, Nodes>;
  template <std::size_t I>
  using LayerAt = typename NodeAt<I>::Layer;

  static constexpr NumberFormat format{};
  static constexpr auto tensors = graph::tensors_of(table);
  static constexpr std::size_t extent = extent_of(tensors);

  static constexpr std::size_t output = table.size - 1;
  static constexpr Dimensions output_shape = table.nodes[output].shape;
  static constexpr std::size_t inputs = input_shape.count();
  static constexpr std::size_t outputs = output_shape.count();

  /// The node that computes the output, its layer, and the node that reaches it.
  static constexpr std::size_t last = graph::origin(table, output);
  using Last = LayerAt<last>;
  static constexpr std::size_t before_last = table.nodes[last].previous;
  /// Whether that layer takes the whole output as one row.
  static constexpr bool last_takes_one_row = table.nodes[last].positions() == 1;

  static constexpr bool differentiable = graph::all_that_learn_get_gradients(table);
  static constexpr bool rectified = std::any_of(table.nodes.begin(), table.nodes.end(),
                                                [](const auto& node) { return node.rectifies; });
  static constexpr bool whole_batch = graph::fewest_batch_positions(table) != graph::absent;
  /// Whether one row is too few to train on, since it has no variance.
  static constexpr bool needs_two_rows = graph::fewest_batch_positions(table) == 1;
};

/// The tensors of a node of the graph `G`, with those of the nodes inside it.
template <class G>
constexpr std::span<const protocol::Tensor> tensors_within(std::size_t index) {
  const graph::GraphNode& node = G::table.nodes[index];
  return {G::tensors.data() + G::table.nodes[node.first_inner].first_tensor,
          G::tensors.data() + node.first_tensor + node.tensors};
}

}  // namespace typenet::inline TYPENET_TARGET::detail
