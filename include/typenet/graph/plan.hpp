// Gives out the workspace by lifetime. It is cut into *slots*. A value takes a slot when its stage
// begins, and leaves it after the last stage that reads it. A slot is as large as its largest
// value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <typenet/graph/operations.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// The workspace that a value takes, for each row of the network.
constexpr std::size_t size_of(const Value& value) {
  return round_up(value.positions * padded(value.width), line);
}

template <Capacity Most>
class Planner {
 public:
  constexpr explicit Planner(OperationList<Most>& list) : list_{list} {}

  /// Sets the `room` of the list, and the `offset` of each value that is stored. The input comes
  /// first.
  constexpr void run() {
    take(0);
    for (std::size_t stage = 0; stage < list_.stages.count; ++stage) {
      const auto [first, end] = list_.stages[stage];
      for (std::size_t i = first; i < end; ++i) {
        take_for(list_.operations[i], end - first == 1);
      }
      for (std::size_t i = first; i < end; ++i) {
        const Operation& operation = list_.operations[i];
        for (std::size_t k = operation.first_operand; k < operation.end_operand; ++k) {
          leave_after(stage, list_.operands[k].value);
        }
        leave_after(stage, operation.saved);
      }
    }
    for (std::size_t slot = 0; slot < slots_.count; ++slot) {
      list_.room += std::exchange(slots_[slot], list_.room);
    }
    list_.room += list_.overreads ? line : 0;
    for (std::size_t i = 0; i < list_.values.count; ++i) {
      list_.values[i].offset = held_[i].slot == absent ? absent : slots_[held_[i].slot];
    }
  }

 private:
  struct Holding {
    std::size_t slot = absent;
    bool left = false;
  };

  /// What the backward pass reads of the forward pass stays, since a Jacobian reads it many times.
  [[nodiscard]] constexpr bool stays(std::size_t index) const {
    const Value& value = list_.values[index];
    return index == 0 || value.is_result ||
           (value.stage < list_.forward_stages && value.last_use >= list_.forward_stages);
  }

  constexpr void take_for(const Operation& operation, bool alone) {
    if (operation.result != absent) {
      const Value& result = list_.values[operation.result];
      if (alone || result.is_result || result.last_use > result.stage) {
        take(operation.result);
      }
    }
    if (operation.kind == Operation::forward && operation.saved != absent) {
      take(operation.saved);
    }
  }

  /// Gives the value the smallest free slot that holds it, or else the largest, or else a new one.
  constexpr void take(std::size_t index) {
    const std::size_t size = size_of(list_.values[index]);
    std::size_t& slot = held_[index].slot;
    if (stays(index) || free_.count == 0) {
      slot = slots_.add(size);
      return;
    }
    std::size_t best = 0;
    for (std::size_t i = 1; i < free_.count; ++i) {
      const std::size_t offered = slots_[free_[i]];
      const std::size_t so_far = slots_[free_[best]];
      best = (so_far < size ? offered > so_far : offered >= size && offered < so_far) ? i : best;
    }
    slot = std::exchange(free_[best], free_.last());
    --free_.count;
    slots_[slot] = std::max(slots_[slot], size);
  }

  constexpr void leave_after(std::size_t stage, std::size_t index) {
    if (index != absent && held_[index].slot != absent && !held_[index].left &&
        list_.values[index].last_use == stage && !stays(index)) {
      free_.add(held_[index].slot);
      held_[index].left = true;
    }
  }

  OperationList<Most>& list_;
  FixedVector<std::size_t, Most.operations> slots_{};  ///< Their sizes, and at last their places.
  FixedVector<std::size_t, Most.operations> free_{};
  Holding held_[Most.operations]{};  ///< For each value.
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
