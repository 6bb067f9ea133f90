#include <cstddef>
#include <string>

#include "breadth.hpp"

namespace {

using namespace typenet;

using Tiny = Residual<Linear<4, 4>, ReLU, Linear<4, 4>>;
using Residuals = Seq<Linear<3, 4>, Tiny, Tiny, Tiny, Tiny, Tiny, Tiny, Linear<4, 1>>;

using Critic = Seq<Inputs<Port<"state", 17>, Port<"action", 6>>,
                   Concat<Seq<From<"state">, Linear<17, 250>>, From<"action">>, ReLU,
                   Linear<256, 256>, ReLU, Linear<256, 1>>;

using Trunk = Seq<Linear<17, 256>, ReLU, Linear<256, 256>, ReLU>;

template <std::size_t Tokens, std::size_t Width>
using Mixer =
    Seq<Linear<16, Tokens * 4>, Reshape<Tokens, 4>, Linear<4, Width>,
        Residual<LayerNorm<Width>, Permute<1, 0>, Linear<Tokens, Tokens>, GELU, Permute<1, 0>>,
        Residual<LayerNorm<Width>, Linear<Width, 2 * Width>, ReLU, Linear<2 * Width, Width>>,
        ReduceMean<0>, Flatten, Linear<Width, 10>>;

}  // namespace

void breadth::add_graphs() {
  const std::string table = "Larger networks/";
  add_net<Residuals>(table + "Six residual blocks of width 4");
  add_net<Critic>(table + "A critic of width 256, whose action joins its second layer");
  add_net<Seq<Trunk, Linear<256, 6>>>(table + "17-256-256-6");
  add_net<Seq<Frozen<Trunk>, Linear<256, 6>>>(table + "The same with a frozen trunk");
  add_net<Mixer<10, 16>>(table + "A mixer block on 10x16");
  add_net<Mixer<49, 128>>(table + "A mixer block on 49x128");
}
