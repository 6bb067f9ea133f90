#pragma once

#include <tuple>

#include <typenet/layer/graph.hpp>

namespace typenet::inline TYPENET_TARGET {

/// x + Seq<L...>(x).
template <class... L>
struct Residual : protocol::Layer {
  static constexpr detail::Record<Residual, L...> record{"Residual"};
  using Takes = protocol::Shape<detail::Stated<Seq<L...>>::takes>;

  template <class Shape>
  struct Bound : protocol::Layer {
    using Body = detail::Graph<Seq<L...>, Shape>;
    using Branches = std::tuple<Body>;
    using Chain = typename Body::Whole;

    static constexpr auto tensors = Body::tensors;
    static constexpr std::size_t scratch = Chain::scratch;
    static constexpr std::size_t tape = Chain::tape;
    static constexpr bool whole_batch = Chain::whole_batch;
    static constexpr bool differentiable = Chain::differentiable;
    static constexpr protocol::Fault fault =
        first_of(Body::fault, protocol::unless_equal(Shape::features, Body::outputs));

    TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
      Chain::forward(context.pass(), x, detail::plus(y, x));
    }

    TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
      Chain::backward(context.pass(), x, dy, detail::plus(dx, dy));
    }
  };
};

}  // namespace typenet::inline TYPENET_TARGET
