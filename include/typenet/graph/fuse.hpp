// Groups operations into stages. A map that reads what the stage before it writes joins that stage,
// and gets those values while they are still in registers.
#pragma once

#include <cstddef>

#include <typenet/core/thresholds.hpp>
#include <typenet/graph/operations.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// Whether the operation can join the last stage.
constexpr bool fuses(const auto& list, const Operation& operation) {
  const std::size_t stage = list.stages.count - 1;
  const StageRange& range = list.stages[stage];
  if (!operation.is_map() || list.operations[range.first].kind == Operation::rearrange ||
      range.end - range.first >= threshold::stage_operations) {
    return false;
  }
  bool reads_the_stage = false;
  for (std::size_t i = operation.first_operand; i < operation.end_operand; ++i) {
    const Operand& operand = list.operands[i];
    if (operand.value != 0 && list.values[operand.value].stage == stage) {
      if (list.is_slice(operand)) {
        return false;
      }
      reads_the_stage = true;
    }
  }
  return reads_the_stage;
}

/// Also notes the stage that writes each value, and the last that reads it.
constexpr void fuse(auto& list) {
  for (std::size_t i = 0; i < list.operations.count; ++i) {
    const Operation& operation = list.operations[i];
    if (i == 0 || i == list.forward_operations || !fuses(list, operation)) {
      list.stages.add({i});
    }
    const std::size_t stage = list.stages.count - 1;
    list.stages[stage].end = i + 1;
    list.forward_stages = i < list.forward_operations ? stage + 1 : list.forward_stages;
    for (std::size_t k = operation.first_operand; k < operation.end_operand; ++k) {
      list.values[list.operands[k].value].last_use = stage;
    }
    if (operation.result != absent) {
      list.values[operation.result].stage = list.values[operation.result].last_use = stage;
    }
    if (!operation.is_map() && operation.saved != absent) {
      Value& workspace = list.values[operation.saved];
      workspace.stage = operation.kind == Operation::forward ? stage : workspace.stage;
      workspace.last_use = stage;
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
