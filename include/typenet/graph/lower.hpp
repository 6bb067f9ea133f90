// Turns a graph into the operations of its forward pass. Reshaping, permuting and slicing only
// change how a value is indexed: nothing is copied until some operation needs another order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <typenet/graph/operations.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

enum class Gradients : std::uint8_t { none, of_weights, of_weights_and_input };

/// What a program is to compute.
struct Goal {
  std::size_t node;
  Gradients gradients = Gradients::none;
  std::size_t axis = absent;  ///< If there is one, the output has a row for each position along it,
                              ///< and is not flat.
  bool keeps_every_node = false;  ///< Each node's result stays in the workspace, by position.
};

/// Room for the operations of any goal.
constexpr Capacity capacity_for(const auto& table) {
  std::size_t reads = table.edges.count + 2;
  std::size_t slope_operands = 0;
  bool moves = false;
  for (const GraphNode& node : table.nodes) {
    moves = moves || node.shape.rank > 1 || node.kind == GraphNode::relabel;
    for (std::size_t k = 0; k < node.edges; ++k) {
      const Edge& edge = table.edge(node, k);
      slope_operands += static_cast<std::size_t>(std::popcount(edge.slope_variables));
      moves = moves || (node.kind == GraphNode::elementwise && edge.node != absent &&
                        table.nodes[edge.node].shape != node.shape);
    }
  }
  // Each read may take two rearrangements, and the backward pass three more and their sums.
  const std::size_t rearrangements = moves ? 5 * reads : 0;
  const std::size_t operations = 4 * reads + 2 * rearrangements;
  return {table.size, operations, 2 * operations + slope_operands, rearrangements};
}

/// A node's result: where each of its values lies in a stored value, counted without padding.
struct Indexed {
  std::size_t value = 0;
  Strided at{};

  [[nodiscard]] constexpr Indexed permuted(const AxisOrder& order) const {
    return {value, at.permuted(order)};
  }
};

template <class Table, class List>
class Lowering {
 public:
  constexpr Lowering(const Table& table, List& list, Goal goal)
      : table_{table}, list_{list}, goal_{goal} {}

  constexpr void run() {
    const Dimensions& input = table_.nodes[0].shape;
    results_[0] = {
        list_.values.add({1, input.count(), goal_.gradients == Gradients::of_weights_and_input}),
        Strided::dense(input)};
    const auto needed = table_.ancestors(goal_.node);
    for (std::size_t i = 0; i <= goal_.node; ++i) {
      if (i > 0 && (needed[i] || goal_.keeps_every_node)) {
        results_[i] = lower(i, table_.nodes[i]);
      }
      if (goal_.keeps_every_node) {
        list_.node_results[i] = rows(results_[i], results_[i].at.shape.last());
        list_.values[list_.node_results[i].value].is_result = true;
      }
    }
    write_output(results_[goal_.node]);
    list_.forward_operations = list_.operations.count;
  }

 private:
  constexpr Indexed lower(std::size_t index, const GraphNode& node) {
    switch (node.kind) {
      case GraphNode::layer:
        return layer(index, node);
      case GraphNode::source:
        return source(index, node);
      case GraphNode::elementwise:
        return elementwise(index, node);
      case GraphNode::concat:
        return concat(node);
      case GraphNode::relabel:
        return {read(node).value, node.relabelled(read(node).at)};
      default:
        return reshape(read(node), node.shape);
    }
  }

  [[nodiscard]] constexpr const Indexed& read(const GraphNode& node, std::size_t k = 0) const {
    return results_[table_.edge(node, k).node];
  }

  [[nodiscard]] constexpr bool needs_gradient(std::size_t value) const {
    return list_.values[value].needs_gradient;
  }

  /// Whether the values, as rows of `width`, are a run of features of the stored value.
  [[nodiscard]] constexpr bool lies_as_rows(const Indexed& x, std::size_t width) const {
    const Value& stored = list_.values[x.value];
    return x.at.shape.count() == stored.positions * width && x.at.offset + width <= stored.width &&
           x.at.lies_in_runs(width, stored.width);
  }

  /// The values in row-major order, as rows of `width`, which is the size of some last axes.
  constexpr Operand rows(Indexed x, std::size_t width) {
    if (lies_as_rows(x, width)) {
      return {x.value, x.at.offset, width};
    }
    const Value stored = list_.values[x.value];
    if (!x.at.respects_rows_of(stored.width)) {
      x.value = rows({x.value, Strided::dense({stored.positions, stored.width})},
                     stored.positions * stored.width)
                    .value;
    }
    return list_.add_rearrangement(
        list_.whole(x.value), {x.at, Strided::dense(x.at.shape)},
        list_.values.add({x.at.shape.count() / width, width, stored.needs_gradient}));
  }

  /// The longest rows that need no copy, or else those of the last axis.
  [[nodiscard]] constexpr std::size_t natural_width(const Indexed& x) const {
    std::size_t axis = 0;
    while (axis + 1 < x.at.shape.rank && !lies_as_rows(x, x.at.shape.count(axis))) {
      ++axis;
    }
    return x.at.shape.count(axis);
  }

  constexpr Indexed reshape(const Indexed& x, const Dimensions& shape) {
    if (x.at.shape == shape) {
      return x;
    }
    const std::size_t count = shape.count();
    const Operand run =
        x.at.lies_in_runs(count, count) ? Operand{x.value, x.at.offset} : rows(x, count);
    Indexed result{run.value, Strided::dense(shape)};
    result.at.offset = run.begin;
    return result;
  }

  constexpr std::size_t run_layer(std::size_t index, const GraphNode& node, const Operand& x,
                                  Value y) {
    y.needs_gradient = node.differentiable &&
                       (y.needs_gradient || (node.learns && goal_.gradients != Gradients::none));
    list_.overreads = list_.overreads || node.may_slice;
    const std::size_t workspace =
        node.workspace > 0 ? list_.values.add({y.positions, node.workspace}) : absent;
    return list_.add({Operation::forward, index, 0, workspace, list_.values.add(y)}, {x}).value;
  }

  constexpr Indexed layer(std::size_t index, const GraphNode& node) {
    const AxisOrder order = read(node).at.order(node.any_axis ? most_axes : node.axis);
    const Indexed x = read(node).permuted(order);
    const std::size_t width = node.any_axis ? natural_width(x) : x.at.shape.last();
    const std::size_t positions = x.at.shape.count() / width;
    const Value y{positions, node.shape.count() / positions, needs_gradient(x.value)};
    return {run_layer(index, node, rows(x, width), y), Strided::dense(node.shape, order)};
  }

  constexpr Indexed source(std::size_t index, const GraphNode& node) {
    return {run_layer(index, node, list_.whole(0), {1, node.shape.count()}),
            Strided::dense(node.shape)};
  }

  /// The operand whose order a join takes over: the last that was computed, so that the join can
  /// run in the same stage. One that is to be broadcast has no order to give.
  [[nodiscard]] constexpr Indexed leading(const GraphNode& node) const {
    Indexed lead{0, Strided::dense(node.shape)};
    for (std::size_t k = 0; k < node.edges; ++k) {
      if (table_.edge(node, k).node != absent && read(node, k).value >= lead.value &&
          (node.kind == GraphNode::concat || read(node, k).at.shape == node.shape)) {
        lead = read(node, k);
      }
    }
    return lead;
  }

  constexpr Indexed elementwise(std::size_t index, const GraphNode& node) {
    const Indexed lead = leading(node);
    const AxisOrder order = lead.at.order();
    const std::size_t width = natural_width(lead.permuted(order));
    Value result{node.shape.count() / width, width};
    for (std::size_t k = 0; k < node.edges; ++k) {
      if (const Edge& edge = table_.edge(node, k); edge.node != absent) {
        const Indexed& x = read(node, k);
        gathered_[k] = rows({x.value, x.at.broadcast(node.shape).permuted(order)}, width);
        result.needs_gradient =
            result.needs_gradient || (edge.slope != Edge::zero && needs_gradient(x.value));
      }
    }
    const Operand y =
        list_.add({.kind = Operation::evaluate, .node = index, .result = list_.values.add(result)});
    for (std::size_t k = 0; k < node.edges; ++k) {
      if (table_.edge(node, k).node != absent) {
        list_.read(gathered_[k], k);
      }
    }
    // A slope that needs the input is found now, while it shares most of its work with the result.
    if (node.edges == 1 && result.needs_gradient && table_.edge(node, 0).slope_variables % 2 == 1) {
      list_.operations.last().saved = list_.value_like(y);
      list_.add({.kind = Operation::slope, .node = index, .result = list_.operations.last().saved},
                {gathered_[0], y});
    }
    return {y.value, Strided::dense(node.shape, order)};
  }

  constexpr Indexed concat(const GraphNode& node) {
    const AxisOrder order = leading(node).at.order();
    std::size_t split = 0;
    while (order[split] != node.axis) {
      ++split;
    }
    Value result;
    for (std::size_t k = 0; k < node.edges; ++k) {
      const Indexed x = read(node, k).permuted(order);
      gathered_[k] = rows(x, x.at.shape.count(split));
      result.width += gathered_[k].width;
      result.needs_gradient = result.needs_gradient || needs_gradient(x.value);
    }
    result.positions = node.shape.count() / result.width;
    const Operand y =
        list_.add({.kind = Operation::concatenate, .result = list_.values.add(result)});
    for (std::size_t k = 0; k < node.edges; ++k) {
      list_.read(gathered_[k], k);
    }
    return {y.value, Strided::dense(node.shape, order)};
  }

  /// The output is a value of its own, which its gradient may then replace.
  constexpr void write_output(const Indexed& x) {
    Operand y = goal_.axis == absent
                    ? rows(x, x.at.shape.count())
                    : rows(x.permuted(x.at.order(goal_.axis)), x.at.shape[goal_.axis]);
    const bool read_again =
        y.value == 0 || goal_.keeps_every_node ||
        (goal_.gradients != Gradients::none && list_.operations.last().is_map());
    if (read_again || list_.is_slice(y)) {
      y = list_.add({.kind = Operation::copy, .result = list_.value_like(y)}, {y});
    }
    list_.output = y.value;
    list_.values[y.value].needs_gradient = needs_gradient(x.value);
    list_.values[y.value].is_result = true;
  }

  const Table& table_;
  List& list_;
  Goal goal_;
  Indexed results_[Table::size]{};
  Operand gathered_[Table::size]{};  ///< The operands of the present join.
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
