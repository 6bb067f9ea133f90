#include <algorithm>
#include <string>

#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>
#include <typenet/model/describe.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"

using namespace typenet;
using dsl::x;

namespace {

template <std::size_t N, class Tag = Seq<ReLU>>
struct Mine : protocol::Layer {};

struct Described : protocol::Layer {
  static std::string description() { return "Described<2>"; }
};

struct Alias : Linear<2, 2> {};
struct Norm : LayerNorm<2> {};

struct Bypassed : Linear<2, 2> {
  static constexpr void forward(auto /*context*/, auto x, auto y) {
    map(y, detail::kernel::same, x);
  }
};

using Awkward = Named<"\">, \\101\n7?\u00e9", Linear<1, 1, NoBias>>;

}  // namespace

// Files store this text, so it may not change.
TEST_CASE("a description is the network's source") {
  CHECK(describe<networks::Everything>() ==
        "Seq<Seq<Standardize<5, 0.01>, MinMax<5>>, Named<\"first\", Linear<5, 7>>, GELU, "
        "BatchNorm<7>, Linear<7, 7, NoBias>, GELUTanh, LayerNorm<7, 0.001>, LeakyReLU<0.2>, "
        "Dropout<0.1>, Residual<Linear<7, 7>, ELU<0.5>>, Residual<Linear<7, 7>, Step>, RMSNorm<7, "
        "1e-6>, "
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

TEST_CASE("a layer that replaces its base's forward is not exported as that base") {
  CHECK(describe<Seq<Alias, Norm, Bypassed>>() ==
        "Seq<Linear<2, 2>, LayerNorm<2>, user::Bypassed>");
  const Folder folder;
  CHECK_ERROR(save_onnx(Model<Bypassed>{}, folder / "net"), "has no form in ONNX");
  CHECK_ERROR(save_header(Model<Bypassed>{}, folder / "net", "net"), "a layer of your own");
}

TEST_CASE("a name stays text in a description and in a header") {
  CHECK(describe<Awkward>() == "Named<\"\\042>, \\134101\\0127?\u00e9\", Linear<1, 1, NoBias>>");
  STATIC_REQUIRE(
      std::same_as<Awkward, Named<"\042>, \134101\0127\077\303\251", Linear<1, 1, NoBias>>>);

  const Folder folder;
  save_header(Model<Awkward>{}, folder / "net.hpp", "net");
  CHECK_THAT(contents(folder / "net.hpp"),
             contains(R"(<Named<"\042>, \134101\0127\077\303\251", Linear<1, 1, NoBias>>, float)"));
}

TEST_CASE("a name that needs escapes passes through files") {
  const Folder folder;
  const Model<Awkward> model{Seed{1}};
  save_onnx(model, folder / "onnx");
  Model<Awkward> copy;
  load_onnx(copy, folder / "onnx");
  CHECK(std::ranges::equal(copy.packed(), model.packed()));

  save_safetensors(model, folder / "saved");
  Model<Linear<1, 1, NoBias>> inner;
  load_safetensors(inner, folder / "saved", {.prefix = "\">, \\101\n7?\u00e9."});
  CHECK(std::ranges::equal(inner.packed(), model.packed()));

  CHECK_ERROR(save_safetensors(Model<Named<"\xff", Linear<1, 1>>>{}, folder / "saved"), "UTF-8");
}
