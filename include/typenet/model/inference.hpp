// Inference on the stack: one row, many rows, and the Jacobian.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

#include <typenet/core/buffer.hpp>
#include <typenet/core/threads.hpp>
#include <typenet/kernel/map.hpp>
#include <typenet/model/layout.hpp>
#include <typenet/model/program.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The most workspace that many rows take, unless one row alone takes more.
inline constexpr std::size_t stack_budget = std::size_t{320} * 1024;

/// The array of all a network's numbers.
template <class T>
struct WeightArray {
  const T* data;
  bool known_finite;

  TYPENET_INLINE constexpr WeightArray(const T* values, bool all_finite = false)
      : data{values}, known_finite{all_finite} {}
};

/// Whether a call may take its workspace from the heap, if one row alone exceeds the budget.
enum class MayAllocate : bool { no, yes };

/// Runs `Chain`, which is all or the front of the graph `G`.
template <class G, class Chain, class T>
class Inference {
  using Run = Program<Chain>;
  using Choice = Layouts<G, T, false, Run::scratch, stack_budget / sizeof(T)>;
  template <class Layout, class Observer = protocol::Unobserved>
  using Pass = protocol::Pass<Layout, protocol::Mode::inference, Observer, G::format>;

 public:
  using Inputs = RowView<const T, Chain::inputs>;
  using Outputs = RowView<T, Chain::outputs>;

  /// `Lanes` is 1 in constant evaluation.
  template <std::size_t Lanes = Choice::lanes>
  TYPENET_INLINE static constexpr void one(WeightArray<T> weights, Inputs input, Outputs output) {
    alignas(cache_line) T workspace[Run::scratch];
    const Pass<kernel::AcrossFeatures<T, Lanes>> pass{.weights = weights.data,
                                                      .workspace = workspace,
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
    if constexpr (Choice::across_rows && Chain::tiny) {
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
  template <MayAllocate Heap, class Layout = typename Choice::Many, class Observer>
  TYPENET_NOINLINE static void each_chunk(WeightArray<T> weights, const Inputs& inputs,
                                          Observer observer, const auto& take) {
    constexpr std::size_t chunk = Choice::chunk(Choice::across_rows ? 1 : 4 * Choice::lanes);
    constexpr std::size_t size = Run::scratch * chunk;
    constexpr bool on_heap = Heap == MayAllocate::yes && size * sizeof(T) > stack_budget;
    struct Allocated : Buffer<T> {
      Allocated() : Buffer<T>{size} {}
    };
    alignas(cache_line) std::conditional_t<on_heap, Allocated, std::array<T, size>> workspace;
    const Pass<Layout, Observer> pass{.weights = weights.data,
                                      .workspace = workspace.data(),
                                      .capacity = chunk,
                                      .weights_known_finite = weights.known_finite,
                                      .observer = observer};
    for (std::size_t first = 0; first < inputs.count; first += chunk) {
      const Inputs rows = inputs.part(first, std::min(chunk, inputs.count - first));
      take(first, Run::forward(pass, Run::input(pass, rows)));
    }
  }

  /// One `backward` for each output, into that row of `jacobian`.
  TYPENET_NOINLINE static void jacobian(const T* weights, const T* input,
                                        RowView<T, Chain::inputs> jacobian) {
    alignas(cache_line) T workspace[Run::tape + protocol::footprint(Chain::inputs)];
    const protocol::Pass<typename Choice::OneRow, protocol::Mode::jacobian, protocol::Unobserved,
                         G::format>
        pass{weights, workspace, 1};
    const auto x = Run::input(pass, Inputs{input, 1});
    const auto dx = pass.template block<Chain::inputs>(Run::tape, 1);
    const auto dy = Run::forward(pass, x);
    for (std::size_t output = 0; output < Chain::outputs; ++output) {
      map(dy, kernel::same, kernel::Constant<0>{});
      dy.value(0, output) = 1;
      Run::backward(pass, x, dx);
      transfer(jacobian.part(output, 1), dx);
    }
  }

 private:
  template <class Layout>
  TYPENET_INLINE static void in_chunks(WeightArray<T> weights, Inputs inputs, Outputs outputs) {
    if (inputs.count > 0) {
      each_chunk<MayAllocate::no, Layout>(
          weights, inputs, protocol::Unobserved{},
          [outputs](std::size_t first, auto y) { transfer(outputs.part(first, y.count), y); });
    }
  }

  /// With every size and stride a constant, the compiler keeps the workspace in registers. Returns
  /// the rows done.
  TYPENET_NOINLINE static std::size_t whole_groups(const T* weights, const T* x, T* y,
                                                   std::size_t count) {
    constexpr std::size_t group = Choice::Many::group;
    std::size_t row = 0;
    for (; row + group <= count; row += group) {
      alignas(cache_line) T workspace[Run::scratch * group];
      const Pass<typename Choice::Many> pass{weights, workspace, group};
      transfer(Outputs{y + row * Chain::outputs, group},
               Run::forward(pass, Run::input(pass, Inputs{x + row * Chain::inputs, group})));
    }
    return row;
  }

  TYPENET_NOINLINE static void one_strided(WeightArray<T> weights, const Inputs& input,
                                           const Outputs& output) {
    T x[padded(Chain::inputs)];
    T y[padded(Chain::outputs)];
    transfer(input.part(0, 1), kernel::Block<T, typename Choice::OneRow, Chain::inputs>{{1}, x});
    one_call(weights, x, y);
    transfer(output.part(0, 1), kernel::Block<T, typename Choice::OneRow, Chain::outputs>{{1}, y});
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
