// Adds the backward pass to a list of operations, by going through the forward pass in reverse.
#pragma once

#include <cstddef>
#include <cstdint>

#include <typenet/graph/operations.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

template <class Table, Capacity Most>
class Differentiation {
 public:
  constexpr Differentiation(const Table& table, OperationList<Most>& list)
      : table_{table}, list_{list} {}

  constexpr void run() {
    add_to(list_.whole(list_.output), list_.whole(list_.output));
    for (std::size_t i = list_.forward_operations; i-- > 0;) {
      const Operation operation = list_.operations[i];
      if (const Operand dy = gradients_[operation.result]; dy.value != absent) {
        reverse(operation, dy);
      }
    }
    if (list_.values[0].needs_gradient) {
      list_.input_gradient =
          gradients_[0].value != absent
              ? gradients_[0]
              : list_.add({.kind = Operation::zero, .result = list_.value_like(list_.whole(0))});
      list_.values[list_.input_gradient.value].is_result = true;
    }
  }

 private:
  [[nodiscard]] constexpr bool wants(const Operand& x) const {
    return list_.values[x.value].needs_gradient;
  }

  /// Adds to the gradient of `x`. A value that has several readers gets a term from each.
  constexpr void add_to(const Operand& x, Operand term) {
    if (!wants(x)) {
      return;
    }
    if (list_.is_slice(x)) {
      const Value value = list_.values[x.value];
      const Dimensions shape{value.positions, x.width};
      term =
          list_.add_rearrangement(term, {Strided::dense(shape), {shape, {value.width, 1}, x.begin}},
                                  list_.value_like(list_.whole(x.value)));
    }
    Operand& total = gradients_[x.value];
    total =
        total.value == absent
            ? term
            : list_.add({.kind = Operation::sum, .result = list_.value_like(term)}, {term, total});
  }

  constexpr void reverse(const Operation& operation, Operand dy) {
    for (std::size_t i = operation.first_operand; i < operation.end_operand; ++i) {
      const Operand x = list_.operands[i];
      if (operation.kind == Operation::forward) {
        reverse_layer(operation, x, dy);
      } else if (operation.kind == Operation::concatenate) {
        add_to(x, {dy.value, dy.begin, x.width});
        dy.begin += x.width;
      } else if (operation.kind == Operation::rearrange) {
        const auto [from, to] = list_.rearrangements[operation.index];
        add_to(x, list_.add_rearrangement(dy, {to, from}, list_.value_like(x)));
      } else if (operation.kind == Operation::copy) {
        add_to(x, dy);
      } else if (wants(x)) {
        reverse_map(operation, x, dy);
      }
    }
  }

  constexpr void reverse_layer(Operation operation, const Operand& x, const Operand& dy) {
    const bool passes = wants(x) && table_.nodes[operation.node].kind == GraphNode::layer;
    operation.kind = Operation::backward;
    operation.result = passes ? list_.value_like(x) : absent;
    const Operand dx = list_.add(operation, {x, dy});
    if (passes) {
      add_to(x, dx);
    }
  }

  constexpr void reverse_map(const Operation& operation, const Operand& x, const Operand& dy) {
    const GraphNode& node = table_.nodes[operation.node];
    const Edge& edge = table_.edge(node, x.variable);
    if (edge.slope == Edge::one) {
      add_to(x, dy);
    } else if (operation.saved != absent) {
      add_to(x, list_.add({.kind = Operation::product, .result = list_.value_like(x)},
                          {dy, list_.whole(operation.saved)}));
    } else if (edge.slope != Edge::zero) {
      const Operand dx =
          list_.add({Operation::gradient, operation.node, x.variable, absent, list_.value_like(x)});
      const auto read_if_used = [&](Operand operand, std::size_t variable) {
        if ((edge.slope_variables >> variable) % 2 == 1) {
          list_.read(operand, variable);
        }
      };
      for (std::size_t i = operation.first_operand; i < operation.end_operand; ++i) {
        read_if_used(list_.operands[i], list_.operands[i].variable);
      }
      read_if_used(list_.whole(operation.result), node.edges);
      list_.read(dy, node.edges + 1);
      add_to(x, dx);
    }
  }

  const Table& table_;
  OperationList<Most>& list_;
  Operand gradients_[Most.operations]{};  ///< Of each value of the forward pass, so far.
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
