#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <typenet/inspect/health.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Floats = std::vector<float>;

template <class... Block>
using Five = Seq<Block..., Block..., Block..., Block..., Block...>;

Health examine(auto& model, const Floats& inputs, const Floats& targets) {
  return health(Trainer{model, HalfMSE{}, SGD{}}, inputs, targets);
}

// Sets every weight to `weight` and every bias to `bias`.
void fill_linears(auto& model, double weight, double bias) {
  for (const protocol::Tensor& tensor : model.tensors) {
    if (tensor.fan_in == 0) continue;
    model.rewrite([&](auto* packed) {
      tensor.write(packed, [&](std::size_t) { return tensor.is_matrix ? weight : bias; });
    });
  }
}

// A missing figure is -1.
Values figures(const Health::Layer& layer) {
  return {layer.gradient.value_or(-1), layer.dead.value_or(-1), layer.saturated.value_or(-1),
          layer.mean, layer.spread};
}

}  // namespace

TEST_CASE("Five sigmoids leave a thousandth of the gradient, and five ReLUs all of it") {
  // Every layer takes 0.5 and gives 0.5, and the error at the output is 1.
  const double whole = std::hypot(0.5, 1);
  Model<Five<Linear<1, 1>, Sigmoid>> sick;
  fill_linears(sick, 1, -0.5);
  const Health report = examine(sick, {0.5F}, {-0.5F});
  CHECK(report.loss == 0.5);
  CHECK(report["8"].gradient.value_or(0) == Approx(whole / 4));
  CHECK(report["0"].gradient.value_or(0) == Approx(whole / 1024));

  Model<Five<Linear<1, 1>, ReLU>> cured;
  fill_linears(cured, 1, 0);
  CHECK(examine(cured, {0.5F}, {-0.5F})["0"].gradient.value_or(0) == Approx(whole));
}

TEST_CASE("ReLU units die where leaky ones live, and tanh saturates") {
  // Over 70 rows of -1 and 1, the units take (-1, 1), (-6, -4), (1, -1) and (-1, -1).
  const auto report = []<class A>(A) {
    Model<Seq<Linear<1, 4>, A>> model;
    model.template set<"0.weight">({1, 1, -1, 0});
    model.template set<"0.bias">({0, -5, 0, -1});
    Floats inputs(70, -1);
    std::fill_n(inputs.rbegin(), 35, 1);
    return examine(model, inputs, Floats(4 * inputs.size()));
  };
  const Health sick = report(ReLU{});
  CHECK_THAT(figures(sick["0"]), Near({std::sqrt(1.0 / 16), -1, -1, -1.5, std::sqrt(5.0)}, 1e-6));
  CHECK_THAT(figures(sick["1"]), Near({-1, 0.5, -1, 0.25, std::sqrt(3.0 / 16)}, 1e-6));
  CHECK(report(LeakyReLU<>{})["1"].dead == 0);
  CHECK(report(Tanh{})["1"].saturated == 0.25);

  std::ostringstream text;
  text << '\n' << sick;
  CHECK(text.str() == R"(
layer  type          gradient  dead  saturated  mean  spread
-----  ------------  --------  ----  ---------  ----  ------
0      Linear<1, 4>      0.25                   -1.5    2.24
1      ReLU                     50%             0.25   0.433
)");
}

TEST_CASE("Outputs grow with depth, unless BatchNorm holds them") {
  const Floats inputs{0, 2};
  Model<Five<Linear<1, 1>, Identity, ReLU>> sick;
  fill_linears(sick, 3, 0);
  CHECK(examine(sick, inputs, inputs)["14"].spread == Approx(243));

  // Each BatchNorm makes the two rows -1 and 1.
  Model<Five<Linear<1, 1>, BatchNorm<1>, ReLU>> cured;
  fill_linears(cured, 3, 0);
  const auto before = cured;
  Trainer trainer{cured, HalfMSE{}, SGD{}};
  CHECK(health(trainer, inputs, inputs)["14"].spread == Approx(0.5).margin(1e-5));

  SECTION("and the report changes neither the model nor the trainer") {
    trainer.update();
    CHECK(trainer.state().steps == 0);
    CHECK(values(cured.packed()) == values(before.packed()));
  }
  SECTION("and it refuses what a step would") {
    CHECK_THAT(error_of([&] { return health(trainer, Floats{}, Floats{}); }), contains("no rows"));
    CHECK_THAT(error_of([&] { return health(trainer, Floats{1}, Floats{1}); }),
               contains("one row"));
    CHECK_THAT(error_of([&] { return health(trainer, inputs, inputs)["15"]; }), contains("\"15\""));
  }
}

TEST_CASE("The report covers nested layers, lone activations and a layer fused with the loss") {
  using Gate = Gated<Linear<1, 1, NoBias>, Clamp<0, 2>>;
  Model<Seq<ReLU, Named<"block", Residual<Gate, Identity>>, ReLU, Clamp<0, 10>, Sigmoid>> model;
  model.set<"block.0.0.weight">({2});
  const Health report =
      health(Trainer{model, BinaryCrossEntropy{}, SGD{}}, Floats{-1, 1, 3, 1}, Floats{1, 1, 1, 0});

  // The rows become 0, 1, 3, 1; in the gate 2x times 0, 1, 2, 1; and with x added 0, 3, 15, 3.
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  std::vector<std::string> names;
  Values means;
  for (const Health::Layer& layer : report.layers) {
    names.push_back(layer.name);
    means.push_back(layer.mean);
  }
  CHECK(names ==
        std::vector<std::string>{"0", "block", "block.0", "block.0.0", "block.0.1", "2", "3", "4"});
  CHECK_THAT(means, Near({1.25, 5.25, 4, 2.5, 1, 5.25, 4, (0.5 + 2 * sigmoid(3) + sigmoid(10)) / 4},
                         1e-6));
  for (const char* name : {"block", "block.0", "block.0.0"}) {
    CHECK(report[name].gradient.value_or(0) == Approx((2 * sigmoid(3) - 1) / 4));
  }
  CHECK(report["4"].saturated == 0.25);
}

TEST_CASE("The report follows branches and positions, and gives a frozen layer no gradient") {
  Model<Seq<Input<2, 2>, Permute<1, 0>,
            Concat<Seq<Slice<1, 2>, ReLU>, Frozen<PReLU<>>, Parameter<2, 1>>>>
      model;
  const Trainer trainer{model, MSE{}, SGD{}};
  // The permuted row is [[1, -4], [3, -8]].
  const Health report = health(trainer, std::vector<float>{1, 3, -4, -8}, std::vector<float>(8, 3));
  CHECK(report["2.0.0"].mean == -6);
  CHECK(report["2.0.1"].dead == 1);
  CHECK(report["2.1"].mean == Approx((1 - 1 + 3 - 2) / 4.0));
  CHECK(!report["2.1"].gradient);
  CHECK(report["2.2"].gradient == Approx(std::sqrt(2) * 2 * 3 / 8));
  CHECK(report["2"].mean == Approx(1 / 8.0));
}
