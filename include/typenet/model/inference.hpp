// Inference: one row, many rows, and the Jacobian.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

#include <typenet/core/buffer.hpp>
#include <typenet/core/threads.hpp>
#include <typenet/graph/program.hpp>
#include <typenet/model/layout.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Inference keeps at most this many bytes of workspace on the stack.
inline constexpr std::size_t stack_budget = std::size_t{320} * 1024;

template <class T, std::size_t Size>
struct HeapWorkspace : Buffer<T> {
  HeapWorkspace() : Buffer<T>{Size} {}
};

/// Room for `Size` values. It is on the heap only if a single row is too large for the budget.
template <class T, std::size_t Size>
using Workspace = std::conditional_t<(Size * sizeof(T) > stack_budget), HeapWorkspace<T, Size>,
                                     std::array<T, Size>>;

/// A network's array of numbers. Inputs that are zero may be skipped only if all are finite.
template <class T>
struct WeightArray {
  const T* data;
  bool known_finite;

  TYPENET_INLINE constexpr WeightArray(const T* values, bool all_finite = false)
      : data{values}, known_finite{all_finite} {}
};

/// Computes the result of one node of the graph `G`, as a flat row. If an `Axis` is given, only
/// `each_chunk` may be used, and its rows run along that axis.
template <class G, std::size_t Node, class T, std::size_t Axis = graph::absent>
class Inference {
  using Run = Program<G, graph::Goal{Node, graph::Gradients::none, Axis}>;
  using Choice = Layouts<G, T, false, Run::room, Run::positions, stack_budget / sizeof(T)>;
  template <class Layout>
  using Pass = protocol::Pass<Layout, protocol::Mode::inference, G::format>;

 public:
  static constexpr std::size_t width = G::table.nodes[Node].shape.count();
  static constexpr bool allocates = Run::room * sizeof(T) > stack_budget;
  using Inputs = RowView<const T, G::inputs>;
  using Outputs = RowView<T, width>;

  /// `Lanes` is 1 in constant evaluation.
  template <std::size_t Lanes = Choice::lanes>
  TYPENET_INLINE static constexpr void one(WeightArray<T> weights, Inputs input, Outputs output) {
    alignas(cache_line) Workspace<T, Run::room> workspace;
    const Pass<typename Choice::template OneRowOf<Lanes>> pass{
        .weights = weights.data,
        .workspace = workspace.data(),
        .capacity = 1,
        .weights_known_finite = weights.known_finite};
    input.count = output.count = 1;
    transfer(output, Run::forward(pass, Run::input(pass, input)));
  }

  TYPENET_NOINLINE static void one_call(WeightArray<T> weights, const T* input, T* output) {
    one(weights, {input}, {output});
  }

  TYPENET_NOINLINE static void many(WeightArray<T> weights, const Inputs& inputs,
                                    const Outputs& outputs, std::size_t threads) {
    in_parallel(Choice::threads(threads, inputs.count), Waits::no, [&](Member member) {
      const auto [first, count] = member.slice(inputs.count, Choice::Many::group);
      many(weights, inputs.part(first, count), outputs.part(first, count));
    });
  }

  TYPENET_INLINE static void many(WeightArray<T> weights, Inputs inputs, Outputs outputs) {
    if constexpr (Choice::across_rows && Run::tiny) {
      if (inputs.contiguous() && outputs.contiguous()) {
        const std::size_t done =
            whole_groups(weights.data, inputs.data, outputs.data, inputs.count);
        inputs = inputs.part(done, inputs.count - done);
        outputs = outputs.part(done, inputs.count);
      }
    }
    const std::size_t left = inputs.count % Choice::Many::group;
    const std::size_t together =
        inputs.count == 1 ? 0 : inputs.count - (left <= Choice::few ? left : 0);
    in_chunks<typename Choice::Many>(weights, inputs.part(0, together), outputs);
    if constexpr (Choice::across_rows && !Choice::light) {
      if (const std::size_t rest = inputs.count - together; rest > 1) {
        return in_chunks<typename Choice::Few>(weights, inputs.part(together, rest),
                                               outputs.part(together, rest));
      }
    }
    for (std::size_t row = together; row < inputs.count; ++row) {
      if (inputs.column_stride == 1 && outputs.column_stride == 1) {
        one_call(weights, &inputs(row, 0), &outputs(row, 0));
      } else {
        one_strided(weights, inputs.part(row, 1), outputs.part(row, 1));
      }
    }
  }

  /// Calls `take(first row, block of outputs)` for each chunk of the rows.
  template <class Layout = typename Choice::Many>
  TYPENET_NOINLINE static void each_chunk(WeightArray<T> weights, const Inputs& inputs,
                                          const auto& take) {
    constexpr std::size_t chunk = Choice::chunk(Choice::across_rows ? 1 : 4 * Choice::lanes);
    alignas(cache_line) Workspace<T, Run::room * chunk> workspace;
    const Pass<Layout> pass{.weights = weights.data,
                            .workspace = workspace.data(),
                            .capacity = chunk,
                            .weights_known_finite = weights.known_finite};
    for (std::size_t first = 0; first < inputs.count; first += chunk) {
      const Inputs rows = inputs.part(first, std::min(chunk, inputs.count - first));
      take(first, Run::forward(pass, Run::input(pass, rows)));
    }
  }

  /// Runs one backward pass for each output, which gives that row of the Jacobian.
  TYPENET_NOINLINE static void jacobian(const T* weights, const T* input,
                                        RowView<T, G::inputs> jacobian) {
    using Both = Program<G, graph::Goal{Node, graph::Gradients::of_weights_and_input}>;
    alignas(cache_line) Workspace<T, Both::room> workspace;
    const protocol::Pass<typename Choice::OneRow, protocol::Mode::jacobian, G::format> pass{
        weights, workspace.data(), 1};
    const auto x = Both::input(pass, Inputs{input, 1});
    const auto dy = Both::forward(pass, x);
    for (std::size_t output = 0; output < width; ++output) {
      map(dy, kernel::same, kernel::Constant<0>{});
      dy.value(0, output) = 1;
      transfer(jacobian.part(output, 1), Both::backward(pass, x));
    }
  }

 private:
  template <class Layout>
  TYPENET_INLINE static void in_chunks(WeightArray<T> weights, Inputs inputs, Outputs outputs) {
    if (inputs.count > 0) {
      each_chunk<Layout>(weights, inputs, [outputs](std::size_t first, auto y) {
        transfer(outputs.part(first, y.count), y);
      });
    }
  }

  /// With every size and stride a constant, the compiler keeps the workspace in registers. Returns
  /// the number of rows that it has done.
  TYPENET_NOINLINE static std::size_t whole_groups(const T* weights, const T* x, T* y,
                                                   std::size_t count) {
    constexpr std::size_t group = Choice::Many::group;
    std::size_t row = 0;
    for (; row + group <= count; row += group) {
      alignas(cache_line) T workspace[Run::room * group];
      const Pass<typename Choice::Many> pass{weights, workspace, group};
      transfer(Outputs{y + row * width, group},
               Run::forward(pass, Run::input(pass, Inputs{x + row * G::inputs, group})));
    }
    return row;
  }

  TYPENET_NOINLINE static void one_strided(WeightArray<T> weights, const Inputs& input,
                                           const Outputs& output) {
    Workspace<T, padded(G::inputs) + padded(width)> both;
    T* const x = both.data();
    T* const y = x + padded(G::inputs);
    transfer(input.part(0, 1), kernel::Block<T, typename Choice::OneRow, G::inputs>{{1}, x});
    one_call(weights, x, y);
    transfer(output.part(0, 1), kernel::Block<T, typename Choice::OneRow, width>{{1}, y});
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
