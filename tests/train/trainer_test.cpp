// What each of the trainer's members does and leaves alone.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

TEST_CASE("backward replaces the gradients, and update applies them once") {
  auto model = line(1);
  Trainer trainer{model, MSE{}, SGD{.lr = 0.125}};
  trainer.update();
  CHECK(slope(model) == 1);

  CHECK(trainer.backward(Values{3}, Values{0}) == 9);
  CHECK(trainer.backward(Values{2}, Values{1}) == 1);
  CHECK(trainer.loss(Values{5}, Values{1}) == 16);
  CHECK(trainer.gradient<"0.weight">()[0] == 4);
  CHECK(slope(model) == 1);

  CHECK(trainer.clip_grad_norm(5) == 4);  // under the limit, so left as it is
  trainer.optimizer().lr = 0.5;
  trainer.update();
  trainer.update();
  CHECK(slope(model) == -1);
}

TEST_CASE("Dropout drops its share in training only, with the same mask both ways") {
  const std::size_t rows = GENERATE(3U, 300U);
  Model<Seq<Input<70>, Dropout<0.75>>> model;
  Trainer trainer{model, SGD{}};
  const std::vector<float> ones(rows * 70, 1);
  std::vector<float> y(ones.size()), input_gradients(ones.size()), next(ones.size());

  model.predict(ones, y);
  CHECK(y == ones);

  trainer.forward(ones, y);
  const auto count = static_cast<double>(y.size());
  const auto kept = static_cast<double>(std::ranges::count(y, 4.0F));
  CHECK(kept + static_cast<double>(std::ranges::count(y, 0.0F)) == count);
  CHECK(kept / count == Approx(0.25).margin(4 * std::sqrt(0.25 * 0.75 / count)));
  for (std::size_t row = 1; row < rows; ++row) {
    REQUIRE_FALSE(std::equal(y.data(), y.data() + 70, y.data() + row * 70));
  }

  trainer.backward_from(ones, ones, input_gradients);
  CHECK(input_gradients == y);

  trainer.update();
  trainer.forward(ones, next);
  CHECK(next != y);
}
