// Well-known blocks, made of other layers.
#pragma once

#include <cstddef>

#include <typenet/layer/join.hpp>
#include <typenet/layer/linear.hpp>

namespace typenet::inline TYPENET_TARGET {

template <std::size_t In>
struct Perceptron : Seq<Linear<In, 1>, Step> {};

/// down(SiLU(gate(x)) * up(x)), with LLaMA's names.
template <std::size_t In, std::size_t Hidden, std::size_t Out = In>
struct SwiGLU
    : Seq<Named<"", Gated<Named<"", Seq<Named<"gate_proj", Linear<In, Hidden, NoBias>>, SiLU>>,
                          Named<"up_proj", Linear<In, Hidden, NoBias>>>>,
          Named<"down_proj", Linear<Hidden, Out, NoBias>>> {
  static constexpr detail::Record<SwiGLU> record{"SwiGLU", {In, Hidden, Out}};
};

}  // namespace typenet::inline TYPENET_TARGET
