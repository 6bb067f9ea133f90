// Bad input is refused whole: afterwards training goes on as if it had never been offered.

#include <cmath>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {
using Labels = std::vector<int>;
constexpr float infinity = std::numeric_limits<float>::infinity();
}  // namespace

TEST_CASE("A refused step leaves the model and the optimiser as they were") {
  const auto x = wave(12);
  const Labels labels{0, 1, 1, 0};
  Model<Stateful> model;
  model.calibrate(x);
  Model<Stateful> twin = model;
  Trainer trainer{model, CrossEntropy{}, Adam{.lr = 0.1}};
  Trainer twin_trainer{twin, CrossEntropy{}, Adam{.lr = 0.1}};
  trainer.step(x, labels);
  twin_trainer.step(x, labels);
  const auto step_error = [&](const auto&... batch) {
    return error_of([&] { trainer.step(batch...); });
  };

  SECTION("sizes that disagree") {
    CHECK_THAT(step_error(wave(13), labels), contains("13") && contains("3"));
    CHECK_THAT(step_error(wave(15), labels), contains("5") && contains("4"));
    CHECK_THAT(step_error(x, labels, wave(7)), contains("7") && contains("4"));
    CHECK_THAT(error_of([&] { return trainer.loss(wave(15), labels); }),
               contains("5") && contains("4"));
    CHECK_THAT(error_of([&] { trainer.fit(wave(15), labels); }), contains("5") && contains("4"));
  }
  SECTION("a label out of range") {
    CHECK_THAT(step_error(x, Labels{0, 1, 1, 2}), contains("label") && contains("2"));
    CHECK_THAT(step_error(x, Labels{0, -1, 1, 0}), contains("label") && contains("-1"));
    CHECK_THAT(error_of([&] { return trainer.loss(x, Labels{0, 1, 1, 7}); }), contains("7"));
    const auto in_the_last_batch = [&] {
      trainer.fit(x, Labels{0, 1, 1, 7}, {.batch_size = 2, .shuffle = false});
    };
    CHECK_THAT(error_of(in_the_last_batch), contains("7"));
  }
  SECTION("no rows") {
    CHECK_THAT(step_error(wave(0), Labels{}), contains("row"));
    CHECK_THAT(error_of([&] { return trainer.loss(wave(0), Labels{}); }), contains("row"));
    CHECK_THAT(error_of([&] { trainer.fit(wave(0), Labels{}); }), contains("row"));
  }
  SECTION("one row through BatchNorm") {
    CHECK_THAT(step_error(wave(3), Labels{0}), contains("BatchNorm"));
    CHECK(std::isfinite(trainer.loss(wave(3), Labels{0})));
  }
  SECTION("values that are not finite") {
    auto bad = x;
    bad[7] = GENERATE(std::nanf(""), infinity);
    CHECK_FALSE(std::isfinite(trainer.step(bad, labels)));
    CHECK_FALSE(std::isfinite(trainer.step(x, labels, std::vector{1.0F, bad[7], 1.0F, 1.0F})));
    CHECK_FALSE(std::isfinite(trainer.backward(bad, labels)));
    trainer.update();
    CHECK_THAT(error_of([&] { trainer.fit(bad, labels); }), contains("epoch") && contains("batch"));
  }

  trainer.update();
  CHECK(state(model) == state(twin));
  CHECK(trainer.step(x, labels) == twin_trainer.step(x, labels));
  CHECK(state(model) == state(twin));
}

TEST_CASE("A step through an unset scaling layer is refused until it is set") {
  Model<Stateful> model;
  const Values before = state(model);
  Trainer trainer{model, CrossEntropy{}, Adam{}};
  CHECK_THAT(error_of([&] { trainer.step(wave(6), Labels{0, 1}); }), contains("calibrate"));
  CHECK_THROWS_AS(trainer.fit(wave(6), Labels{0, 2}), Error);
  CHECK(state(model) == before);

  model.set<"0.mean">({0, 0, 0});
  model.set<"0.std">({1, 1, 1});
  CHECK(std::isfinite(trainer.step(wave(6), Labels{0, 1})));
  CHECK(state(model) != before);
}

TEST_CASE("A finite loss with an infinite gradient is refused") {
  auto model = line(1e-200);
  Trainer trainer{model, MSE{}, SGD{.lr = 0.1}};
  const Values x{1e300}, t{0};  // the loss is 1e200, and its gradient 2e400
  CHECK(std::isfinite(trainer.loss(x, t)));
  CHECK_FALSE(std::isfinite(trainer.step(x, t)));
  CHECK(slope(model) == 1e-200);
}
