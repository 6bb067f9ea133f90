// Runs stages one after another: the fusion of activations, and the plan of the workspace.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include <typenet/core/call.hpp>
#include <typenet/kernel/epilogue.hpp>
#include <typenet/layer/fusion.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

using protocol::footprint;

/// Carries an activation that has no layer before it to be fused into.
struct Copy : protocol::Layer {
  TYPENET_INLINE static constexpr void forward(auto /*context*/, auto x, auto y) {
    map(y, kernel::same, x);
  }
  TYPENET_INLINE static void backward(auto /*context*/, auto /*x*/, auto dy, auto dx) {
    map(dx, kernel::same, dy);
  }
};

struct Forward {
  template <class Pass, class Code>
  TYPENET_INLINE constexpr void operator()(protocol::Context<Pass, Code> context,
                                           auto... views) const {
    Code::forward(context, views...);
  }
};

struct Backward {
  template <class Pass, class Code>
  TYPENET_INLINE void operator()(protocol::Context<Pass, Code> context, auto... views) const {
    Code::backward(context, views...);
  }
};

/// A layer with the activation that follows it, or with `void`.
template <class C, class F, std::size_t In, std::size_t Out>
struct Stage {
  using Code = C;
  using Function = F;
  static constexpr std::size_t inputs = In;
  static constexpr std::size_t outputs = Out;
  static constexpr bool activated = !std::same_as<F, void>;
  /// Whether a group of rows can stay in registers through it.
  static constexpr bool tiny = In * Out <= 32 && Out <= 8 && extent_of(C::tensors) <= 256;
  static constexpr bool needs_input = requires { requires F::needs_input; };
  static constexpr bool rectified = requires { requires F::rectifies; };
  static constexpr bool differentiable =
      C::differentiable && !requires { requires !F::differentiable; };
};

/// Where a stage's things begin: in the tensors, and for each row in the workspace.
struct Offsets {
  std::size_t tensors = 0;
  std::size_t own = 0;
  std::size_t output = 0;
  std::size_t slope = 0;
  std::size_t gradient = 0;
};

/// The plan of a chain's workspace. Stages take turns with two blocks, for their outputs in
/// inference and for their gradients otherwise; only what `backward` needs adds up with depth.
template <std::size_t N>
struct Plan {
  struct Needs {
    std::size_t extent, scratch, tape, output;
    bool activated, needs_input;
  };

  std::array<Offsets, N> offsets{};
  std::size_t size = 0;

  constexpr Plan(const std::array<Needs, N>& stages, bool keeps) {
    std::array<std::size_t, 2> turns{};
    for (std::size_t i = 0; i < N; ++i) {
      if (i + 1 < N || (keeps && stages[i].activated)) {
        turns[i % 2] = std::max(turns[i % 2], stages[i].output);
      }
    }
    size = turns[0] + turns[1];
    const auto take = [this](std::size_t room) { return std::exchange(size, size + room); };
    for (std::size_t i = 0, tensors = 0; i < N; tensors += stages[i++].extent) {
      const Needs& stage = stages[i];
      const std::size_t turn = i % 2 * turns[0];
      if (keeps) {
        const bool last = i + 1 == N;
        offsets[i] = {tensors, take(stage.tape), take(last ? 0 : stage.output),
                      take(stage.needs_input || (last && stage.activated) ? stage.output : 0),
                      turn};
      } else {
        offsets[i] = {tensors, turns[0] + turns[1], turn};
        size = std::max(size, offsets[i].own + stage.scratch);
      }
    }
  }
};

template <class... Stages>
class Chain {
  static constexpr std::size_t length = sizeof...(Stages);
  static constexpr bool brief = length <= 12;

  template <std::size_t I>
  using At = std::tuple_element_t<I, std::tuple<Stages...>>;

  template <bool Keeps, NumberFormat Format = NumberFormat{}>
  static constexpr Plan<length> plan{
      {{{extent_of(Stages::Code::tensors, Format),
         Stages::Code::scratch + Stages::Code::blocks* footprint(Stages::inputs),
         Stages::Code::tape + Stages::Code::blocks* footprint(Stages::inputs),
         footprint(Stages::outputs), Stages::activated, Stages::needs_input}...}},
      Keeps};

 public:
  using LastCode = typename At<length - 1>::Code;
  static constexpr std::size_t inputs = At<0>::inputs;
  static constexpr std::size_t outputs = At<length - 1>::outputs;
  static constexpr std::size_t tensor_count = (Stages::Code::tensors.size() + ...);
  static constexpr std::size_t extent = (extent_of(Stages::Code::tensors) + ...);
  static constexpr std::size_t scratch = plan<false>.size;
  static constexpr std::size_t tape = plan<true>.size;
  static constexpr bool reads_values = At<0>::Code::reads_values;
  static constexpr bool tiny = brief && (Stages::tiny && ...);
  static constexpr bool rectified = (Stages::rectified || ...);
  static constexpr bool whole_batch = (Stages::Code::whole_batch || ...);
  static constexpr bool differentiable = (Stages::differentiable && ...);

  TYPENET_INLINE static constexpr void forward(auto pass, auto x, auto y) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (forward_stage<I>(pass, x, y), ...);
    }(std::make_index_sequence<length>{});
  }

  /// `dy` is a block. If `dx` is not wanted, this stops at the first stage that learns.
  template <class Dx>
  TYPENET_INLINE static void backward(auto pass, auto x, auto dy, Dx dx) {
    constexpr std::array learns{
        (values_with(protocol::Role::trained, Stages::Code::tensors) > 0)...};
    constexpr auto first = static_cast<std::size_t>(
        kernel::Wanted<Dx> ? 0 : std::find(learns.begin(), learns.end(), true) - learns.begin());
    if constexpr (At<length - 1>::activated && first < length) {
      map(through_slope<length - 1>(pass, x.count), kernel::same, dy);
    }
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (backward_stage<length - 1 - I, first>(pass, x, dy, dx), ...);
    }(std::make_index_sequence<length - first>{});
  }

 private:
  /// A slope that the output cannot give is computed with the output, when they share most work.
  template <std::size_t I>
  static constexpr bool keeps_slope = At<I>::needs_input || I + 1 == length;

  template <std::size_t I, std::size_t Offsets::* Room, class Pass>
  TYPENET_INLINE static constexpr auto block(const Pass& pass, std::size_t count) {
    constexpr std::size_t room = plan<Pass::keeps>.offsets[I].*Room;
    return pass.template block<At<I>::outputs>(room, count);
  }

  template <std::size_t I, class Pass>
  TYPENET_INLINE static constexpr protocol::Context<Pass, typename At<I>::Code> context(
      const Pass& pass) {
    constexpr Offsets offsets = plan<Pass::keeps, Pass::format>.offsets[I];
    return {pass.part(I, offsets.tensors, offsets.own)};
  }

  template <std::size_t I>
  TYPENET_INLINE static constexpr auto input(const auto& pass, auto x) {
    if constexpr (I == 0) {
      return x.read_only();
    } else {
      return block<I - 1, &Offsets::output>(pass, x.count).read_only();
    }
  }

  /// The view that stage I writes to: `y`, through its activation.
  template <std::size_t I, class Pass>
  TYPENET_INLINE static constexpr auto through_value(const Pass& pass, auto y) {
    using Function = typename At<I>::Function;
    if constexpr (!At<I>::activated) {
      return y;
    } else if constexpr (Pass::keeps && keeps_slope<I>) {
      return activating<Function>(y, block<I, &Offsets::slope>(pass, y.count));
    } else {
      return activating<Function>(y, kernel::Discard{});
    }
  }

  /// The view that takes the gradient of stage I's output, and stores that before its activation.
  template <std::size_t I>
  TYPENET_INLINE static auto through_slope(const auto& pass, std::size_t count) {
    const auto gradient = block<I, &Offsets::gradient>(pass, count);
    if constexpr (!At<I>::activated) {
      return gradient;
    } else if constexpr (keeps_slope<I>) {
      return times(gradient, block<I, &Offsets::slope>(pass, count));
    } else {
      return times_slope<typename At<I>::Function>(gradient,
                                                   block<I, &Offsets::output>(pass, count));
    }
  }

  /// Only small stages of a short chain gain from being inlined. The others compile much quicker
  /// apart.
  template <std::size_t I, class Context>
  TYPENET_INLINE static constexpr void run_stage(auto direction, const Context& context,
                                                 const auto&... views) {
    constexpr bool one_row = Context::Layout::height == 1 && !Context::keeps;
    constexpr bool inlined =
        one_row ? At<I>::inputs * At<I>::outputs <= kernel::small_product : At<I>::tiny;
    call<inlined && brief>(direction, context, views...);
  }

  template <std::size_t I>
  TYPENET_INLINE static constexpr void forward_stage(const auto& pass, auto x, auto y) {
    const auto run = [&](auto output) {
      const auto from = input<I>(pass, x);
      const auto to = pass.observer.template watch<At<I>>(context<I>(pass), from,
                                                          through_value<I>(pass, output));
      run_stage<I>(Forward{}, context<I>(pass), from, to);
    };
    if constexpr (I + 1 == length) {
      run(y);
    } else {
      run(block<I, &Offsets::output>(pass, x.count));
    }
  }

  template <std::size_t I, std::size_t First>
  TYPENET_INLINE static void backward_stage(const auto& pass, auto x, auto dy, auto dx) {
    const auto run = [&](auto input_gradient) {
      if constexpr (I + 1 == length && !At<I>::activated) {
        run_stage<I>(Backward{}, context<I>(pass), input<I>(pass, x), dy.read_only(),
                     input_gradient);
      } else {
        run_stage<I>(Backward{}, context<I>(pass), input<I>(pass, x),
                     block<I, &Offsets::gradient>(pass, x.count).read_only(), input_gradient);
      }
    };
    if constexpr (I == First) {
      run(dx);
    } else {
      run(through_slope<I - 1>(pass, x.count));
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
