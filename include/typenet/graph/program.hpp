// The passes that compute one goal of a graph, from users' rows to a block in the workspace.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <typenet/graph/assemble.hpp>
#include <typenet/graph/differentiate.hpp>
#include <typenet/graph/fuse.hpp>
#include <typenet/graph/graph.hpp>
#include <typenet/graph/lower.hpp>
#include <typenet/graph/plan.hpp>
#include <typenet/kernel/transfer.hpp>

namespace typenet::inline TYPENET_TARGET::detail {
namespace graph {

// Each step is a constant of its own, since compilers limit the work that one constant may take.

template <class G, Goal To>
inline constexpr auto lowered = [] {
  OperationList<capacity_for(G::table)> list;
  const bool faulty = G::table.fault.kind != protocol::Fault::none;
  Lowering{G::table, list, faulty ? Goal{0} : To}.run();
  return list;
}();

template <class G, Goal To>
inline constexpr auto planned = [] {
  auto list = lowered<G, To>;
  if (To.gradients != Gradients::none) {
    Differentiation{G::table, list}.run();
  }
  fuse(list);
  Planner{list}.run();
  return list;
}();

/// How the operations read the input.
struct InputUse {
  bool exact = true;  ///< None reads past the last feature that it needs.
  bool sliced = false;
};

constexpr InputUse input_use(const auto& table, const auto& list) {
  InputUse use;
  for (const Operation& operation : list.operations) {
    for (std::size_t k = operation.first_operand; k < operation.end_operand; ++k) {
      if (list.operands[k].value == 0) {
        use.sliced =
            use.sliced || list.is_slice(list.operands[k]) || table.nodes[operation.node].may_slice;
        use.exact =
            use.exact && !operation.is_map() &&
            (operation.kind > Operation::backward || table.nodes[operation.node].reads_values);
      }
    }
  }
  return use;
}

template <class G, class P, std::size_t First, std::size_t... I>
auto list_stages(std::index_sequence<I...>) -> Stages<typename StageAt<G, P, First + I>::Type...>;

/// The stages of the program `P` from `First` up to `End`. A long run is halved into calls, since
/// the time to optimise one function grows faster than its length.
template <class G, class P, std::size_t First, std::size_t End>
consteval auto stages_between() {
  if constexpr (End - First <= threshold::stages_in_a_function) {
    return decltype(list_stages<G, P, First>(std::make_index_sequence<End - First>{})){};
  } else {
    constexpr std::size_t middle = (First + End) / 2;
    return Stages<Apart<decltype(stages_between<G, P, First, middle>())>,
                  Apart<decltype(stages_between<G, P, middle, End>())>>{};
  }
}

}  // namespace graph

template <class G, graph::Goal To>
struct Program {
  static constexpr const auto& list = graph::planned<G, To>;

  /// The workspace that it needs for each row.
  static constexpr std::size_t room = list.room;
  /// The most rows that any of its blocks has for one row of the network.
  static constexpr std::size_t positions =
      std::ranges::max_element(list.values, {}, &graph::Value::positions)->positions;
  /// Whether a group of rows can stay in registers all the way through.
  static constexpr bool tiny =
      std::all_of(list.stages.begin(), list.stages.end(), [](graph::StageRange stage) {
        return graph::inlining(G::table, G::tensors, list, stage).for_many;
      });

  /// The rows as a block: where they lie if the stages can read them there, or else a copy.
  template <class Pass, class T>
  TYPENET_INLINE static constexpr auto input(const Pass& pass, RowView<const T, G::inputs> rows) {
    using Layout = typename Pass::Layout;
    constexpr std::size_t width = G::inputs;
    constexpr graph::InputUse use = graph::input_use(G::table, list);
    constexpr bool in_place =
        !Layout::across_rows && !To.keeps_every_node &&
        (use.exact || (!use.sliced && width % kernel::Extent<Layout, width>::step == 0));
    using Block = kernel::Block<T, Layout, width, in_place ? width : Layout::stride(width)>;
    const Block copy{{rows.count}, pass.workspace};
    auto block = copy.read_only();
    if (in_place && rows.contiguous() && rows.count > 0) {
      block.data = rows.data;
    } else {
      transfer(rows, copy);
    }
    return block;
  }

  /// Returns the block of the output.
  TYPENET_INLINE static constexpr auto forward(const auto& pass, auto x) {
    graph::stages_between<G, Program, 0, list.forward_stages>().run(pass, x);
    constexpr graph::Location output = graph::locate(list, list.whole(list.output));
    return graph::writable<output>(pass, x);
  }

  /// Takes the output's gradient from the block that `forward` returned, and leaves it there.
  /// Returns the block of the input's gradient, if the goal has that.
  TYPENET_INLINE static auto backward(const auto& pass, auto x) {
    graph::stages_between<G, Program, list.forward_stages, list.stages.count>().run(pass, x);
    if constexpr (To.gradients == graph::Gradients::of_weights_and_input) {
      constexpr graph::Location gradient = graph::locate(list, list.input_gradient);
      return graph::readable<gradient>(pass, x);
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
