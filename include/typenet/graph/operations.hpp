// What a pass does, as plain data: operations in order, each of which reads values and writes one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <typenet/graph/table.hpp>
#include <typenet/kernel/rearrange.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// A block in the workspace. For each row of the network it has `positions` rows of `width`.
struct Value {
  std::size_t positions = 1;
  std::size_t width = 0;
  bool needs_gradient = false;
  bool is_result = false;  ///< The caller reads it after the pass.

  // These are set by `fuse`, and then by `plan`.
  std::size_t stage = 0;     ///< The stage that writes it.
  std::size_t last_use = 0;  ///< The last stage that reads it.
  std::size_t offset =
      absent;  ///< In the workspace. It is absent if it never leaves the registers.
};

/// The features of a value from `begin` on, as an operation reads them.
struct Operand {
  std::size_t value = absent;
  std::size_t begin = 0;
  std::size_t width = 0;
  std::size_t variable = 0;  ///< The number that it has in a map's expression.
};

struct Operation {
  enum Kind : std::uint8_t {
    forward,   ///< Calls a layer's `forward` on x.
    backward,  ///< Calls its `backward` on x and dy.
    concatenate,
    rearrange,
    // The rest are *maps*, which work value by value.
    evaluate,  ///< The node's expression.
    slope,     ///< Its derivative by operand number `index`.
    gradient,  ///< That derivative, times the gradient of the node's result.
    product,
    sum,
    copy,
    zero,
  };

  Kind kind = copy;
  std::size_t node = 0;
  std::size_t index = 0;        ///< The number of that operand, or of the rearrangement.
  std::size_t saved = absent;   ///< The value that is a layer's workspace, or a map's slope.
  std::size_t result = absent;  ///< It is absent for a `backward` whose dx nobody wants.
  std::size_t first_operand = 0;
  std::size_t end_operand = 0;

  [[nodiscard]] constexpr bool is_map() const { return kind >= evaluate; }
};

/// Operations that run as one loop: perhaps one of any kind, and then maps.
struct StageRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Upper bounds on the sizes of an `OperationList`.
struct Capacity {
  std::size_t nodes;
  std::size_t operations;
  std::size_t operands;
  std::size_t rearrangements;
};

/// Value 0 is the network's input, as one flat row.
template <Capacity Most>
struct OperationList {
  FixedVector<Value, Most.operations> values{};
  FixedVector<Operation, Most.operations> operations{};
  FixedVector<Operand, Most.operands> operands{};
  FixedVector<kernel::Rearrangement, Most.rearrangements> rearrangements{};
  FixedVector<StageRange, Most.operations> stages{};

  std::size_t forward_operations = 0;  ///< Those after these belong to the backward pass.
  std::size_t forward_stages = 0;
  std::size_t output = 0;  ///< This value then holds the output's gradient too.
  Operand input_gradient{};
  Operand node_results[Most.nodes]{};  ///< These are set only if the goal keeps every node.
  /// Whether the last pack of a slice may reach past the end of a row.
  bool overreads = false;
  std::size_t room = 0;  ///< The workspace for each row.

  [[nodiscard]] constexpr Operand whole(std::size_t value) const {
    return {value, 0, values[value].width};
  }

  [[nodiscard]] constexpr bool is_slice(const Operand& operand) const {
    return operand.width != values[operand.value].width;
  }

  /// A new value of the operand's size.
  constexpr std::size_t value_like(const Operand& operand) {
    return values.add({values[operand.value].positions, operand.width});
  }

  /// Adds an operand to the last operation.
  constexpr void read(Operand operand, std::size_t variable) {
    overreads =
        overreads || operand.begin + padded(operand.width) > padded(values[operand.value].width);
    operand.variable = variable;
    operations.last().end_operand = operands.add(operand) + 1;
  }

  /// Adds an operation, and returns its result.
  constexpr Operand add(Operation operation, std::initializer_list<Operand> reads = {}) {
    operation.first_operand = operation.end_operand = operands.count;
    operations.add(operation);
    for (std::size_t variable = 0; const Operand& operand : reads) {
      read(operand, variable++);
    }
    return operation.result == absent ? Operand{} : whole(operation.result);
  }

  constexpr Operand add_rearrangement(const Operand& from, const kernel::Rearrangement& how,
                                      std::size_t to) {
    return add({.kind = Operation::rearrange, .index = rearrangements.add(how), .result = to},
               {from});
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
