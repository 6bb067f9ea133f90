// Values at which the plain formulas overflow, cancel or lose a NaN.

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

// The outputs for `row`, alone and as the last of many.
template <class Layer, std::size_t N>
std::array<Values, 2> both_ways(const std::array<float, N>& row) {
  const Model<Seq<Input<N>, Layer>> model;
  const std::vector many(70, row);
  auto outputs = many;
  model.predict(many, outputs);
  return {values(model(row)), values(outputs.back())};
}

// Rows of two features: 1e6 plus or minus 1 in turn, and a constant.
std::vector<float> far_from_zero(std::size_t rows) {
  std::vector<float> x;
  for (std::size_t i = 0; i < rows; ++i)
    x.insert(x.end(), {i % 2 == 0 ? 1e6F + 1 : 1e6F - 1, 0.1F});
  return x;
}

}  // namespace

TEST_CASE("Softmax does not overflow or count padding") {
  for (const auto& y : both_ways<Softmax, 3>({1000, 0, -1000})) CHECK(y == Values{1, 0, 0});
  for (const auto& y : both_ways<Softmax, 3>({-infinity, 2, 2})) CHECK(y == Values{0, 0.5, 0.5});
  for (const float level : {0.0F, -1000.0F}) {
    for (const auto& y : both_ways<Softmax, 3>({level, level, level})) {
      CHECK_THAT(y, Near(Values(3, 1.0 / 3), 1e-7));
    }
  }
  for (const auto& y : both_ways<LogSoftmax, 3>({1000, 0, -1000})) {
    CHECK(y == Values{0, -1000, -2000});
  }
}

TEMPLATE_TEST_CASE("An activation passes NaN on", "", Identity, Sigmoid, Tanh, ReLU, GELU, GELUTanh,
                   Swish, Softplus, LeakyReLU<>, ELU<>, (Clamp<-1, 1>)) {
  const auto y = Model<Seq<Input<2>, TestType>>{}({std::nanf(""), 1.0F});
  CHECK(std::isnan(y[0]));
  CHECK(std::isfinite(y[1]));
}

TEST_CASE("LayerNorm keeps the variance of 1e6 plus or minus 1") {
  std::array<float, 38> row{};
  Values expected;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const float sign = i % 2 == 0 ? 1 : -1;
    row[i] = 1e6F + sign;
    expected.push_back(sign / std::sqrt(1 + 1e-5));
  }
  for (const auto& y : both_ways<LayerNorm<38>>(row)) CHECK_THAT(y, Near(expected, 1e-4));
}

TEST_CASE("BatchNorm keeps the variance of 1e6 plus or minus 1") {
  const std::size_t count = GENERATE(6U, 1000U);
  Model<Seq<BatchNorm<2, 1e-5, 1>>> model;
  Trainer trainer{model, SGD{}};
  const auto x = far_from_zero(count);
  std::vector<float> y(x.size());
  trainer.forward(x, y);
  CHECK_THAT(values(std::array{y[0], y[1], y[2], y[3]}), Near({1, 0, -1, 0}, 1e-4));

  trainer.backward_from(x, std::vector<float>(x.size()));
  trainer.update();
  const auto rows = static_cast<double>(count);
  CHECK_THAT(values(model.get<"0.running_mean">()), Near({1e6, 0.1}, 1e-4));
  CHECK_THAT(values(model.get<"0.running_var">()), Near({rows / (rows - 1), 0}, 1e-4));
}

TEST_CASE("Scaling layers are the identity until calibrated, and map a constant to 0") {
  Model<Seq<Standardize<2>, MinMax<2>, Rescale<2>>> model;
  CHECK(values(model({3, -4})) == Values{3, -4});

  model.calibrate(far_from_zero(1000));
  CHECK(values(model.get<"0.mean">()) == Values{1e6, 0.1F});
  CHECK(values(model.get<"0.std">()) == Values{1, 1});
  CHECK(values(model({1e6F + 1, 0.1F})) == Values{1, 0});
  CHECK(values(model({1e6F, 2.1F})) == Values{0.5, 2.1F - 0.1F});
}
