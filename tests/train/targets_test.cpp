// Targets that a loss cannot take, and targets that a weight of 0 leaves out.

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// Its outputs are 0 for any row.
using Three = Seq<Linear<1, 3>>;

template <class Net>
Model<Net, double> zeroed() {
  Model<Net, double> model;
  model.initialize(init::Zeros{});
  return model;
}

struct Relative : Loss<square((dsl::y - dsl::t) / dsl::t)> {};

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

}  // namespace

TEMPLATE_TEST_CASE("A target that is no probability is an error that names its row", "",
                   BinaryCrossEntropy, CrossEntropy) {
  auto model = zeroed<Three>();
  Trainer trainer{model, TestType{}, SGD{}};
  const std::size_t row = GENERATE(0U, 17U, 36U);
  const Values x(37, 1), fine(37 * 3UL, 1.0 / 3);
  Values t = fine;
  t[row * 3 + 2] = GENERATE(-1.0, 1.001, 1e300);
  const auto names_row = contains("in row " + std::to_string(row) + " is out of range");

  CHECK_THAT(error_of([&] { trainer.step(x, t); }), names_row);
  CHECK_THAT(error_of([&] { return trainer.loss(x, t); }), names_row);
  CHECK_THAT(error_of([&] { trainer.fit(x, t, {.batch_size = 4}); }), names_row);
  CHECK_THAT(error_of([&] { trainer.fit(x, fine, {.validation = {x, t}}); }), names_row);
  const auto backwards = rows<3>(t.data() + 2, 37, 3, -1);
  CHECK_THAT(error_of([&] { trainer.step(x, backwards); }), names_row);
  t[row * 3 + 2] = std::numeric_limits<double>::infinity();
  CHECK_FALSE(std::isfinite(trainer.step(x, t)));
  CHECK(trainer.state().steps == 0);
}

TEST_CASE("A probability may be off by rounding") {
  auto model = zeroed<Three>();
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
  CHECK(trainer.loss(Values{1}, Values{1 + 1e-7, -1e-7, 0.5}) == Approx(std::log(2)));
}

TEST_CASE("The perceptron rule refuses a target of -1, and Hebb's takes it") {
  auto model = zeroed<Perceptron<1>>();
  CHECK_THAT(error_of([&] { Trainer{model, PerceptronRule{}, SGD{}}.step(Values{1}, Values{-1}); }),
             contains("row 0"));
  Trainer{model, HebbRule{}, SGD{.lr = 0.5}}.step(Values{1}, Values{-1});
  CHECK(model.get<"0.weight">()[0] == -0.5);
}

TEST_CASE("Class labels that are given as reals are called so") {
  auto model = zeroed<Three>();
  Trainer trainer{model, CrossEntropy{}, SGD{}};
  const std::size_t count = GENERATE(4U, 6U);
  CHECK_THAT(error_of([&] { trainer.step(Values(count, 1), Values(count, 2)); }),
             contains("class labels are integers"));
}

TEMPLATE_TEST_CASE("A target whose weight is 0 may be anything", "", MSE, HalfMSE, MAE, Huber,
                   BinaryCrossEntropy, CrossEntropy, Relative) {
  Model<Three, double> model;
  Trainer trainer{model, TestType{}, SGD{}};
  const std::size_t count = GENERATE(2U, 37U);
  const Values x = wave<double>(count);
  Values t(count * 3, 0.25), weights(count * 3, 2);
  weights[4] = 0;
  const double loss = trainer.backward(x, t, weights);
  const Values gradient = values(trainer.template gradient<"0.weight">());

  t[4] = GENERATE(missing, std::numeric_limits<double>::infinity(), -999.0, 0.0);
  CHECK(trainer.loss(x, t, weights) == Approx(loss).epsilon(1e-14));
  CHECK(trainer.backward(x, t, weights) == loss);
  CHECK(values(trainer.template gradient<"0.weight">()) == gradient);
  CHECK(trainer.update());
}

TEST_CASE("A missing target adds nothing to the loss, but still counts in its divisor") {
  auto model = zeroed<Three>();
  Trainer trainer{model, MSE{}, SGD{}};
  CHECK(trainer.backward(Values{1}, Values{3, missing, 6}, Values{1, 0, 1}) == Approx(45.0 / 3));
  CHECK_THAT(values(trainer.gradient<"0.bias">()), Near({-2, 0, -4}, 1e-14));
  CHECK(std::isnan(trainer.backward(Values{1}, Values{3, missing, 6}, Values{1, 1, 0})));
}

TEST_CASE("A label may be out of range in a row whose weight is 0") {
  auto model = zeroed<Three>();
  Trainer trainer{model, CrossEntropy{}, SGD{}};
  const std::vector labels{1, -100};
  CHECK(trainer.step(Values{1, 1}, labels, Values{1, 0}) == Approx(std::log(3) / 2));
  CHECK_THAT(error_of([&] { trainer.step(Values{1, 1}, labels, Values{0, 1}); }), contains("-100"));
}

TEST_CASE("fit calibrates Rescale without the targets whose weight is 0") {
  Model<Seq<Linear<1, 2>, Rescale<2>>, double> model;
  Trainer trainer{model, Scaled{MSE{}}, SGD{}};
  const double gap = GENERATE(missing, -999.0);
  const Values t{10, gap, gap, gap, 14, gap}, weights{1, 0, 0, 0, 3, 0};
  CHECK(std::isfinite(trainer.fit(Values{1, 2, 3}, t, {.weights = weights}).loss[0]));
  CHECK(values(model.get<"1.shift">()) == Values{12, 0});
  CHECK(values(model.get<"1.scale">()) == Values{2, 1});
}
