// The code of a stage: a *head*, which is a layer or a kernel, writing through the maps that follow
// it. No type here names the network, so stages that are alike share their code.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <typenet/core/call.hpp>
#include <typenet/core/type_list.hpp>
#include <typenet/dsl/evaluate.hpp>
#include <typenet/graph/table.hpp>
#include <typenet/kernel/concatenate.hpp>
#include <typenet/kernel/rearrange.hpp>
#include <typenet/layer/context.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// Where some features of a value lie. The input is at offset 0, or else in the user's own memory.
struct Location {
  std::size_t offset = 0;
  std::size_t positions = 1;
  std::size_t stored_width = 0;
  std::size_t begin = 0;
  std::size_t width = 0;
};

/// The block to write a value to. Here and below, `x` is the block of the network's input.
template <Location At>
TYPENET_INLINE constexpr auto writable(const auto& pass, const auto& x) {
  return pass.template block<At.stored_width>(At.offset, x.count * At.positions);
}

template <Location At>
TYPENET_INLINE constexpr auto readable(const auto& pass, const auto& x) {
  if constexpr (At.offset == 0) {
    return slice<At.begin, At.begin + At.width>(x);
  } else {
    return slice<At.begin, At.begin + At.width>(writable<At>(pass, x));
  }
}

/// Sets register `Result` to the expression, whose variables are these registers in order.
template <auto Expression, std::size_t Result, std::size_t... Variables>
struct MapStep {
  TYPENET_INLINE static constexpr void apply(auto& registers) {
    registers[Result] = dsl::tree::evaluate<Expression>(std::array{registers[Variables]...});
  }
};

/// A read-only block is loaded into its register before the maps, and any other is stored after.
template <bool Before, bool Guarded, class B, class P>
TYPENET_INLINE constexpr void exchange_register(const B& block, auto at, P& value) {
  constexpr bool loads = std::is_const_v<std::remove_pointer_t<decltype(block.data)>>;
  if constexpr (Before && loads) {
    value = Guarded ? kernel::without_padding(at, block[at]) : block[at];
  } else if constexpr (!Before && !loads) {
    block.put(at, value);
  }
}

/// A view that takes each pack as register 0, and applies the maps. Each block has its register.
/// `Guarded` keeps them from computing with whatever lies in the padding.
template <bool Guarded, std::size_t... Registers, class... Step>
TYPENET_INLINE constexpr auto through_maps(TypeList<Step...> /*maps*/, auto extent,
                                           auto... blocks) {
  return sink(extent, [=]<class P>(auto at, P given) {
    P registers[1 + sizeof...(Step) + sizeof...(blocks)]{};
    registers[0] = Guarded ? kernel::without_padding(at, given) : given;
    (exchange_register<true, Guarded>(blocks, at, registers[Registers]), ...);
    (Step::apply(registers), ...);
    (exchange_register<false, Guarded>(blocks, at, registers[Registers]), ...);
  });
}

/// Connects a value in memory with a register of a stage's maps.
struct Wire {
  Location location{};
  std::size_t register_number = 0;
  bool loads = false;
};

/// What the head writes to: the value `To` if there are no maps, and nothing if that has no width.
template <Location To, bool Guarded, class Maps, Wire... Wires>
struct Destination {
  template <class Pass>
  TYPENET_INLINE static constexpr auto view(const Pass& pass, const auto& x) {
    if constexpr (To.width == 0) {
      return kernel::Discard{};
    } else if constexpr (sizeof...(Wires) == 0) {
      return writable<To>(pass, x);
    } else {
      return through_maps<Guarded, Wires.register_number...>(
          Maps{}, kernel::Extent<typename Pass::Layout, To.width>{x.count * To.positions},
          block<Wires>(pass, x)...);
    }
  }

  template <Wire W>
  TYPENET_INLINE static constexpr auto block(const auto& pass, const auto& x) {
    constexpr Location at = W.location;
    if constexpr (W.loads) {
      return readable<at>(pass, x);
    } else {
      return writable<at>(pass, x);
    }
  }
};

/// The head of a stage that has only maps.
struct NoHead {
  TYPENET_INLINE constexpr void operator()(auto out) const {
    map(out, kernel::same, kernel::Constant<0>{});
  }
};

struct Concatenate {
  TYPENET_INLINE constexpr void operator()(auto out, auto... parts) const {
    concatenate(out, parts...);
  }
};

template <kernel::Rearrangement How, std::size_t ToPositions, std::size_t FromPositions>
struct Rearrange {
  TYPENET_INLINE constexpr void operator()(auto to, auto from) const {
    kernel::rearrange<How, ToPositions, FromPositions>(to, from);
  }
};

/// Calls a layer's `forward`, or with two operands its `backward`.
struct CallLayer {
  template <class Pass, class Code>
  TYPENET_INLINE constexpr void operator()(protocol::Context<Pass, Code> context, auto y,
                                           auto x) const {
    Code::forward(context, x, y);
  }
  template <class Pass, class Code>
  TYPENET_INLINE void operator()(protocol::Context<Pass, Code> context, auto dx, auto x,
                                 auto dy) const {
    Code::backward(context, x, dy, dx);
  }
};

/// Where a layer's own things are.
struct Site {
  std::size_t tensors = 0;
  std::size_t workspace = 0;
  std::size_t positions = 1;
  KeyMap key{};
  bool evaluates = false;  ///< It is frozen, and so runs as in evaluation even during training.
};

/// The head that is a layer. The layer sees each position as a row of its own.
template <class Code, Site At>
struct LayerHead {
  template <bool Inline, class Pass>
  TYPENET_INLINE static constexpr void run(const Pass& pass, const auto&... views) {
    using Inner = std::conditional_t<
        At.evaluates && Pass::training,
        protocol::Pass<typename Pass::Layout, protocol::Mode::jacobian, Pass::format>, Pass>;
    protocol::Context<Inner, Code> context{
        {pass.weights + At.tensors, pass.workspace + At.workspace * pass.capacity,
         pass.capacity * At.positions, Inner::training ? pass.gradients + At.tensors : nullptr,
         pass.key * At.key.factor + At.key.offset, pass.first_row * At.positions,
         Inner::training ? pass.team : nullptr, pass.doubtful, pass.weights_known_finite}};
    if constexpr (Inner::training && At.positions > 1) {
      const TeamOfPositions<typename Pass::Scalar> team{pass.team, At.positions};
      context.team = pass.team == nullptr ? nullptr : &team;
      call<Inline>(CallLayer{}, context, views...);
    } else {
      call<Inline>(CallLayer{}, context, views...);
    }
  }
};

template <class Kernel>
struct KernelHead {
  template <bool Inline>
  TYPENET_INLINE static constexpr void run(const auto& /*pass*/, const auto&... views) {
    call<Inline>(Kernel{}, views...);
  }
};

/// When a stage is compiled into its caller. The others are functions, and compile much quicker.
struct Inlining {
  bool for_one_row = false;
  bool for_many = false;
};

template <class Head, class Out, Inlining Inlined, Location... Operands>
struct Stage {
  template <class Pass>
  TYPENET_INLINE static constexpr void run(const Pass& pass, const auto& x) {
    constexpr bool one_row = Pass::Layout::height == 1 && !Pass::keeps;
    Head::template run<(one_row ? Inlined.for_one_row : Inlined.for_many)>(
        pass, Out::view(pass, x), readable<Operands>(pass, x)...);
  }
};

template <class... S>
struct Stages {
  TYPENET_INLINE static constexpr void run([[maybe_unused]] const auto& pass,
                                           [[maybe_unused]] const auto& x) {
    (S::run(pass, x), ...);
  }
};

/// The stages `S` as a function of their own.
template <class S>
struct Apart {
  TYPENET_NOINLINE static constexpr void run(const auto& pass, const auto& x) { S::run(pass, x); }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
