#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"

using namespace typenet;

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE("a large model that was moved from is refused, and so is its copy") {
  using Large = Model<Linear<70, 70>>;
  Large first;
  const Large second = std::move(first);
  Large copy = first;
  CHECK_THAT(error_of([&] { copy.initialize(init::Zeros{}); }), contains("moved from"));
  copy = second;
  CHECK(values(copy.packed()) == values(second.packed()));
}

TEST_CASE("a trainer that was moved from is refused") {
  auto model = line(1);
  Trainer trainer{model, MSE{}, SGD{}};
  const auto other = std::move(trainer);
  CHECK_THAT(error_of([&] { trainer.step(std::array{1.0}, std::array{0.0}); }),
             contains("moved from"));
}

TEST_CASE("a trainer whose large model was moved from is refused") {
  Model<Linear<70, 70>> model;
  Trainer trainer{model, SGD{}};
  const auto other = std::move(model);
  std::vector<float> y(70);
  CHECK_THAT(error_of([&] { trainer.forward(wave(70), y); }), contains("moved from"));
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE("a view outlasts assignment to its model") {
  using Large = Model<Linear<70, 70>>;
  Large model;
  const auto bias = model.get<"bias">();
  model = Large{Seed{1}};
  CHECK(values(bias) == values(Large{Seed{1}}.get<"bias">()));
}

TEST_CASE("a step that a bad setting stops leaves no gradients") {
  auto model = line(1);
  Trainer trainer{model, MSE{}, SGD{}};
  trainer.optimizer().lr = -1;
  CHECK_THAT(error_of([&] { trainer.step(std::array{1.0}, std::array{0.0}); }), contains("lr"));
  trainer.optimizer().lr = 0.1;
  trainer.update();
  CHECK(slope(model) == 1);
}

TEST_CASE("BinaryCrossEntropy keeps its precision on confident answers") {
  auto model = line(1);
  const Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
  CHECK(trainer.loss(std::array{40.0}, std::array{1.0}) / std::exp(-40.0) == Approx(1));
  CHECK(trainer.loss(std::array{-40.0}, std::array{0.0}) / std::exp(-40.0) == Approx(1));
}

TEST_CASE("calibration holds where a float's square would vanish or overflow") {
  Model<Standardize<2>> model;
  model.calibrate(std::array{1e-24F, 1e30F, 3e-24F, 3e30F});
  CHECK_THAT(values(model({3e-24F, 1e30F})), Near({1, -1}, 1e-6));
}

TEST_CASE("outputs that overlap each other are refused") {
  std::array<double, 5> memory{};
  const std::vector<double> inputs(8);
  const Model<Standardize<2>, double> model;
  CHECK_THAT(error_of([&] { model.predict(inputs, rows<2>(memory.data(), 4, 1, 1)); }),
             contains("overlap each other"));
}
