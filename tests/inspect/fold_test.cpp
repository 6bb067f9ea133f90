#include <cmath>
#include <concepts>
#include <cstddef>

#include <typenet/inspect/fold.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

template <class Net, class... L>
constexpr bool folds_to = std::same_as<Folded<Net>, Seq<L...>>;

struct Special : Linear<2, 2> {};

// Gives every tensor, running statistics included, values between 0.25 and 1.25.
void scramble(auto& model) {
  for (const protocol::Tensor& tensor : model.tensors) {
    const Values noise = wave<double>(tensor.size(), static_cast<double>(tensor.offset));
    model.rewrite([&](auto* packed) {
      tensor.write(packed, [&](std::size_t i) { return 0.75 + noise[i] / 2; });
    });
  }
}

}  // namespace

TEST_CASE("Two Linear layers equal one with W = W2 W1 and b = W2 b1 + b2") {
  Model<Seq<Linear<2, 3>, Linear<3, 2>>> deep;
  deep.set<"0.weight">({1, 2, 3, 4, 5, 6});
  deep.set<"0.bias">({1, 0, -1});
  deep.set<"1.weight">({1, 0, 2, 0, -1, 1});
  deep.set<"1.bias">({10, 20});

  const Model<Seq<Linear<2, 2>>> flat = fold(deep);
  CHECK(values(flat.get<"0.weight">()) == Values{11, 14, 2, 2});
  CHECK(values(flat.get<"0.bias">()) == Values{9, 19});
}

TEST_CASE("Folding takes the cheapest form, and never a dearer one") {
  using Narrow = Linear<100, 2>;
  using Wide = Linear<2, 100>;
  STATIC_REQUIRE(folds_to<Seq<Narrow, Wide>, Narrow, Wide>);
  STATIC_REQUIRE(folds_to<Seq<Narrow, Wide, Narrow, BatchNorm<2>, Wide>, Narrow, Wide>);
  // The bias that it would gain is larger than the scaling layer.
  using Bare = Linear<2, 9, NoBias>;
  STATIC_REQUIRE(folds_to<Seq<MinMax<2>, Bare>, MinMax<2>, Bare>);
  STATIC_REQUIRE(folds_to<Seq<Bare, Linear<9, 3, NoBias>>, Linear<2, 3, NoBias>>);
  STATIC_REQUIRE(folds_to<Seq<BatchNorm<2>, ReLU, MinMax<2>>, Rescale<2>, ReLU, MinMax<2>>);
}

TEST_CASE("Folding keeps the width, and layers that it does not know") {
  STATIC_REQUIRE(folds_to<Seq<Input<3>, Dropout<0.5>, Identity>, Input<3>>);
  STATIC_REQUIRE(
      folds_to<Seq<Input<3>, Slice<0, 2>, Linear<2, 1>>, Input<3>, Slice<0, 2>, Linear<2, 1>>);
  STATIC_REQUIRE(folds_to<Seq<Special, Special>, Special, Special>);
  CHECK(fold(Model<Seq<Input<1>, Dropout<0.5>>>{})({3})[0] == 3);
}

TEST_CASE("A folded model gives the same outputs") {
  using Front = Seq<Standardize<3, 0.1>, MinMax<3>, Named<"fc", Linear<3, 7, NoBias>>>;
  using Block = Residual<BatchNorm<7, 0.5>, ReLU, Linear<7, 9>, Dropout<0.2>, Linear<9, 7>>;
  using Gate = Gated<Seq<Linear<7, 5>, BatchNorm<5>>, Seq<Rescale<7>, Linear<7, 5>>>;
  using Net = Seq<Named<"front", Front>, Identity, BatchNorm<7>, LayerNorm<7>, Block, Gate,
                  BatchNorm<5>, Linear<5, 2>, Rescale<2>>;
  STATIC_REQUIRE(folds_to<Net, Linear<3, 7>, LayerNorm<7>, Residual<Rescale<7>, ReLU, Linear<7, 7>>,
                          Gated<Seq<Linear<7, 5>>, Seq<Linear<7, 5>>>, Linear<5, 2>>);

  Model<Net, double> model;
  SECTION("while its scaling layers are unset") {}
  SECTION("once every tensor is set") { scramble(model); }
  SECTION("with a constant feature") {
    scramble(model);
    model.set<"front.1.min">({1, 2, 3});
    model.set<"front.1.max">({2, 2, 5});
  }
  const auto folded = fold(model);
  for (int row = 0; row < 5; ++row) {
    const Values x = wave<double>(3, row);
    const auto expected = model(x);
    CHECK_THAT(values(folded(x)), Near(values(expected), 1e-12 * (1 + std::abs(expected[0]))));
  }
}

TEST_CASE("Folding refuses to lose accuracy, and says which layer to keep") {
  using Net = Seq<Standardize<1>, Linear<1, 2>, Linear<2, 1>>;
  Model<Net> model;
  model.set<"0.mean">({1e6F});
  CHECK_THAT(error_of([&] { return fold(model); }), contains("fold<Standardize<1>>(model)"));

  const Values expected = values(model({1e6F + 1}));
  const Model<Seq<Standardize<1>, Linear<1, 1>>> kept = fold<Standardize<1>>(model);
  CHECK_THAT(values(kept({1e6F + 1})), Near(expected, 1e-6));
  CHECK_THAT(values(fold(Model<Net, double>{model})({1e6 + 1})), Near(expected, 1e-6));

  model.set<"0.std">({1e5F});
  CHECK_THAT(values(fold(model)({1.1e6F})), Near(expected, 1e-5));

  model.set<"0.mean">({0});
  model.set<"0.std">({1e-30F});
  model.set<"1.weight">({1e20F, 1e20F});
  CHECK_THAT(error_of([&] { return fold(model); }), contains("not finite"));
}

TEST_CASE("A large offset is refused before a Linear, and harmless after one") {
  Model<Seq<BatchNorm<1>, Linear<1, 1>, Rescale<1>>> model;
  model.set<"1.weight">({2});
  model.set<"1.bias">({0});
  model.set<"2.shift">({1e6F});
  CHECK_THAT(values(fold(model)({1})), Near({1e6 + 2}, 0.1));

  model.set<"0.running_mean">({1e6F});
  CHECK_THAT(error_of([&] { return fold(model); }), contains("fold<BatchNorm<1>>(model)"));
}

TEST_CASE("Folding enters branches, and neither crosses a Keep nor mixes the axes") {
  using Square = Linear<3, 3>;
  using Net = Seq<Input<3, 3>, Frozen<Square>, Square, BatchNorm<3>, Square, Keep<"k">, Square,
                  Concat<Seq<Square, Rescale<3>>, From<"k">, Identity>>;
  STATIC_REQUIRE(folds_to<Net, Input<3, 3>, Square, BatchNorm<3>, Square, Keep<"k">, Square,
                          Concat<Seq<Square>, Seq<From<"k">>, Seq<>>>);
  Model<Net, double> model;
  scramble(model);
  const auto row = wave<double>(9);
  CHECK_THAT(values(fold(model)(row)), Near(values(model(row)), 1e-10));
}
