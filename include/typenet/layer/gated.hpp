#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>

#include <typenet/layer/graph.hpp>

namespace typenet::inline TYPENET_TARGET {

/// A(x) * B(x).
template <class A, class B>
struct Gated : protocol::Layer {
  static constexpr detail::Record<Gated, A, B> record{"Gated"};
  using Takes = protocol::Shape<detail::Stated<A>::takes != 0 ? detail::Stated<A>::takes
                                                              : detail::Stated<B>::takes>;
  using Gives = protocol::Shape<detail::Stated<A>::gives != 0 ? detail::Stated<A>::gives
                                                              : detail::Stated<B>::gives>;

  template <class Shape>
  struct Bound : protocol::Layer {
    // The sequences put the branches at index 0 and 1.
    using Left = detail::Graph<Seq<A>, Shape>;
    using Right = detail::Graph<Seq<Identity, B>, Shape>;
    using Branches = std::tuple<Left, Right>;
    using Gives = protocol::Shape<Left::outputs>;

   private:
    using LeftChain = typename Left::Whole;
    using RightChain = typename Right::Whole;

    // The workspace: A(x); for `backward` B(x), a branch's gradient and A's part of dx; then the
    // branches' own, which they share in inference.
    static constexpr std::size_t wide = protocol::footprint(Left::outputs);
    static constexpr std::size_t head = 3 * wide + protocol::footprint(Shape::features);

    template <class Context>
    TYPENET_INLINE static constexpr auto left(const Context& context) {
      return context.part(0, 0, Context::keeps ? head : wide);
    }

    template <class Context>
    TYPENET_INLINE static constexpr auto right(const Context& context) {
      constexpr std::size_t before = detail::extent_of(Left::tensors, Context::format);
      return context.part(1, before, Context::keeps ? head + LeftChain::tape : wide);
    }

    TYPENET_INLINE static constexpr auto block(const auto& context, std::size_t index,
                                               std::size_t count) {
      return context.template block<Left::outputs>(index * wide, count);
    }

   public:
    static constexpr auto tensors = detail::join(Left::tensors, Right::tensors);
    static constexpr std::size_t scratch = wide + std::max(LeftChain::scratch, RightChain::scratch);
    static constexpr std::size_t tape = head + LeftChain::tape + RightChain::tape;
    static constexpr bool whole_batch = LeftChain::whole_batch || RightChain::whole_batch;
    static constexpr bool differentiable = LeftChain::differentiable && RightChain::differentiable;
    static constexpr bool reads_values = LeftChain::reads_values && RightChain::reads_values;
    static constexpr protocol::Fault fault =
        first_of(Left::fault, Right::fault, protocol::unless_equal(Left::outputs, Right::outputs));

    template <class Context>
    TYPENET_INLINE static constexpr void forward(Context context, auto x, auto y) {
      const auto a = block(context, 0, x.count);
      LeftChain::forward(left(context), x, a);
      if constexpr (Context::keeps) {
        const auto b = block(context, 1, x.count);
        RightChain::forward(right(context), x, b);
        map(y, detail::kernel::product, a, b);
      } else {
        RightChain::forward(right(context), x, detail::times(y, a));
      }
    }

    template <class Dx>
    TYPENET_INLINE static void backward(auto context, auto x, auto dy, Dx dx) {
      const auto gradient = block(context, 2, x.count);
      const auto partial = context.template block<Shape::features>(3 * wide, x.count);
      map(gradient, detail::kernel::product, dy, block(context, 1, x.count));
      if constexpr (detail::kernel::Wanted<Dx>) {
        LeftChain::backward(left(context), x, gradient, partial);
      } else {
        LeftChain::backward(left(context), x, gradient, dx);
      }
      map(gradient, detail::kernel::product, dy, block(context, 0, x.count));
      RightChain::backward(right(context), x, gradient, detail::plus(dx, partial));
    }
  };
};

}  // namespace typenet::inline TYPENET_TARGET
