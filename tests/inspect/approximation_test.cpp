#include <cmath>
#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;

namespace {

template <std::size_t Width>
float error_of_fit() {
  std::vector<float> x;
  std::vector<float> y;
  for (int i = -32; i < 32; ++i) {
    x.push_back(static_cast<float>(i) / 10);
    y.push_back(std::sin(3 * x.back()));
  }
  Model<Seq<Linear<1, Width>, Tanh, Linear<Width, 1>>> model;
  Trainer trainer{model, MSE{}, Adam{.lr = 0.05}};
  for (int step = 0; step < 3000; ++step) {
    trainer.optimizer().lr *= 0.999;
    trainer.step(x, y);
  }
  return trainer.loss(x, y);
}

}  // namespace

TEST_CASE("One hidden layer fits a curve better as it widens") {
  // The curve's variance is 0.5. Each unit is monotonic, so two cannot follow its six turns.
  CHECK(error_of_fit<2>() > 0.2F);
  CHECK(error_of_fit<16>() < 0.005F);
}
