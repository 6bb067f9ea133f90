#include <typenet/model/describe.hpp>

#include "catch.hpp"
#include "io/networks.hpp"

using namespace typenet;
using dsl::x;

namespace {

template <std::size_t N, class Tag = Seq<ReLU>>
struct Mine : protocol::Layer {};

struct Described : protocol::Layer {
  static std::string description() { return "Described<2>"; }
};

}  // namespace

// Files store this text, so it may not change.
TEST_CASE("a description is the network's source") {
  CHECK(describe<networks::Everything>() ==
        "Seq<Seq<Standardize<5, 0.01>, MinMax<5>>, Named<\"first\", Linear<5, 7>>, GELU, "
        "BatchNorm<7>, Linear<7, 7, NoBias>, GELUTanh, LayerNorm<7, 0.001>, LeakyReLU<0.2>, "
        "Dropout<0.1>, Residual<Linear<7, 7>, ELU<0.5>>, Residual<Linear<7, 7>, Step>, RMSNorm<7>, "
        "SwiGLU<7, 40, 6>, Residual<Softmax>, Gated<Softplus, Seq<Linear<6, 6>, Sigmoid>>, "
        "Activation<dsl::x * tanh(softplus(dsl::x))>, Residual<Linear<6, 6>, Clamp<-0.5, 0.25>>, "
        "Residual<Linear<6, 6>, ReLU, Identity, Tanh>, Slice<1, 5>, LogSoftmax, Rescale<4>>");
  CHECK(describe<Seq<Input<1000000>, Swish, LeakyReLU<>>>() ==
        "Seq<Input<1000000>, SiLU, LeakyReLU<0.01>>");
  CHECK(describe<BatchNorm<3, 1e-5, 0.5>>() == "BatchNorm<3, 1e-5, 0.5>");
  CHECK(describe<Perceptron<2>>() == "Seq<Linear<2, 1>, Step>");
}

TEST_CASE("an activation is described by its expression") {
  CHECK(describe<Activation<-(x - -2) / (1 + abs(x))>>() ==
        "Activation<(-(dsl::x - -2)) / (1 + abs(dsl::x))>");
  CHECK(describe<Activation<(x > 1) * x>>() == "Activation<((1 < dsl::x) * dsl::x)>");
}

TEST_CASE("a user's layer is described alike by every compiler") {
  CHECK(describe<Seq<Mine<3>, Described>>() == "Seq<user::Mine, user::Described<2>>");
}
