// The networks that python/networks.py has in PyTorch.
#pragma once

#include <typenet/typenet.hpp>

namespace networks {

using namespace typenet;

struct Mish : Activation<dsl::x * tanh(softplus(dsl::x))> {};

using Mlp = Seq<Standardize<4>, Linear<4, 6>, ReLU, Linear<6, 3>>;

// Every layer. Those that lose information stand in branches, so a fault anywhere shows at the end.
struct Everything
    : Seq<Seq<Standardize<5, 0.01>, MinMax<5>>, Named<"first", Linear<5, 7>>, GELU, BatchNorm<7>,
          Linear<7, 7, NoBias>, GELUTanh, LayerNorm<7, 1e-3>, LeakyReLU<0.2>, Dropout<0.1>,
          Residual<Linear<7, 7>, ELU<0.5>>, Residual<Linear<7, 7>, Step>, RMSNorm<7, 1e-6>,
          SwiGLU<7, 40, 6>, Residual<Softmax>, Gated<Softplus, Seq<Linear<6, 6>, Sigmoid>>, Mish,
          Residual<Linear<6, 6>, Clamp<-0.5, 0.25>>, Residual<Linear<6, 6>, ReLU, Identity, Tanh>,
          Slice<1, 5>, LogSoftmax, Rescale<4>> {};

}  // namespace networks
