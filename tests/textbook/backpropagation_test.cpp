// Gradients that can be worked by hand.

#include <cmath>
#include <numbers>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

template <class Layer>
double value(double x) {
  return Model<Seq<Input<1>, Layer>, double>{}({x})[0];
}

template <class Layer>
double slope(double x) {
  return Model<Seq<Input<1>, Layer>, double>{}.jacobian({x})[0][0];
}

// Three outputs that are the biases themselves, so the biases' gradient is the row's.
template <class Last>
auto outputs_of(const Values& logits) {
  Model<Seq<Linear<1, 3>, Last>, double> model;
  model.initialize(init::Zeros{});
  model.template set<"0.bias">(logits);
  return model;
}

}  // namespace

TEST_CASE("Backpropagation through three weights") {
  using Weight = Linear<1, 1, NoBias>;
  Model<Seq<Weight, ReLU, Weight, ReLU, Weight>, double> model;
  model.set<"0.weight">({2});
  model.set<"2.weight">({3});
  model.set<"4.weight">({-1});
  const Values x{1}, t{0};
  const auto gradients = [](auto& trainer) {
    return values(trainer.template gradient<"0.weight">(), trainer.template gradient<"2.weight">(),
                  trainer.template gradient<"4.weight">());
  };
  CHECK(model(x)[0] == -6);

  SECTION("HalfMSE") {
    Trainer trainer{model, HalfMSE{}, SGD{.lr = 0.01}};
    CHECK(trainer.backward(x, t) == 18);
    CHECK(gradients(trainer) == Values{18, 12, -36});
    CHECK(trainer.step(x, t) == 18);
    CHECK_THAT(values(model.get<"0.weight">(), model.get<"2.weight">(), model.get<"4.weight">()),
               Near({1.82, 2.88, -0.64}, 1e-14));
  }
  SECTION("MSE") {
    Trainer trainer{model, MSE{}, SGD{.lr = 0.01}};
    CHECK(trainer.backward(x, t) == 36);
    CHECK(gradients(trainer) == Values{36, 24, -72});
    for (int step = 0; step < 100; ++step) trainer.step(x, t);
    CHECK(trainer.loss(x, t) < 1e-12);
  }
}

TEST_CASE("The activations follow their formulas") {
  CHECK(value<Step>(0) == 1);
  CHECK(value<Step>(-1e-300) == 0);
  CHECK(slope<ReLU>(0) == 0);
  CHECK(slope<Sigmoid>(0) == 0.25);
  CHECK(slope<LeakyReLU<>>(-3) == 0.01);
  CHECK(value<GELUTanh>(1) == Approx(0.8412).margin(5e-5));
  for (const double x : {-3.0, -0.5, 0.25, 1.0, 4.0}) {
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    CHECK_THAT(Values({value<Tanh>(x), value<GELUTanh>(x), value<GELU>(x), value<SiLU>(x)}),
               Near({2 * value<Sigmoid>(2 * x) - 1, 0.5 * x * (1 + std::tanh(inner)),
                     0.5 * x * std::erfc(-x / std::numbers::sqrt2), x / (1 + std::exp(-x))},
                    1e-12));
  }
}

TEST_CASE("For regression the gradient is the error") {
  auto model = outputs_of<Identity>({1, 2, 6});
  Trainer trainer{model, MSE{}, SGD{}};
  CHECK(trainer.backward(Values{0}, Values{1, 5, 0}) == Approx((9 + 36) / 3.0));
  CHECK_THAT(values(trainer.gradient<"0.bias">()), Near({0, -2, 4}, 1e-14));
}

TEST_CASE("For several labels the gradient is probabilities minus targets, even when sure") {
  auto model = outputs_of<Sigmoid>({std::log(3), 1000, -1000});
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
  CHECK(trainer.backward(Values{0}, Values{1, 0, 0}) == Approx((1000 - std::log(0.75)) / 3));
  CHECK_THAT(values(trainer.gradient<"0.bias">()), Near({-0.25 / 3, 1.0 / 3, 0}, 1e-14));
}

TEST_CASE("For one class of many the gradient is probabilities minus target, even when sure") {
  auto model = outputs_of<Softmax>({std::log(1), std::log(5), std::log(2)});
  Trainer trainer{model, CrossEntropy{}, SGD{}};
  const std::vector label{2};
  CHECK_THAT(values(model({0})), Near({0.125, 0.625, 0.25}, 1e-14));
  CHECK(model.classify({0}) == 1);
  CHECK(trainer.backward(Values{0}, label) == Approx(std::log(4)));
  CHECK_THAT(values(trainer.gradient<"0.bias">()), Near({0.125, 0.625, -0.75}, 1e-14));

  model.set<"0.bias">({1000, 0, -1000});
  CHECK(trainer.backward(Values{0}, label) == 2000);
  CHECK(values(trainer.gradient<"0.bias">()) == Values{1, 0, -1});
}
