// The kernels skip the products of inputs that are zero. No result may show it.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <typenet/typenet.hpp>

#include "values.hpp"

using namespace typenet;

namespace {

/// Rows in which about `share` of the values are not zero.
template <class T>
std::vector<T> sparse_rows(std::size_t count, double share) {
  std::vector<T> all = wave<T>(count);
  const Values draws = wave<double>(count, 2);
  for (std::size_t i = 0; i < count; ++i) {
    all[i] = std::abs(std::asin(draws[i])) < share * 1.571 ? all[i] : 0;
  }
  return all;
}

template <class M>
Values by_hand(const M& model, const std::vector<typename M::Scalar>& inputs) {
  const Values weight = values(model.template get<"0.weight">());
  const Values bias = values(model.template get<"0.bias">());
  Values result(inputs.size() / M::inputs * M::outputs);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::size_t row = i / M::outputs;
    const std::size_t output = i % M::outputs;
    result[i] = bias[output];
    for (std::size_t k = 0; k < M::inputs; ++k) {
      result[i] +=
          weight[output * M::inputs + k] * static_cast<double>(inputs[row * M::inputs + k]);
    }
  }
  return result;
}

template <std::size_t In, std::size_t Out, class Stored>
void check() {
  using M = Model<Seq<Linear<In, Out>>, Stored>;
  using T = typename M::Scalar;
  const M model{Seed{5}};
  for (const double share : {0.0, 0.1, 0.5, 1.0}) {
    CAPTURE(In, Out, share);
    const std::vector<T> inputs = sparse_rows<T>(71 * In, share);
    const Values expected = by_hand(model, inputs);
    std::vector<T> outputs(expected.size());
    model.predict(inputs, outputs);
    CHECK_THAT(values(outputs), Near(expected, 2e-6));
    CHECK_THAT(values(model(std::span{inputs}.last(In))),
               Near({expected.end() - Out, expected.end()}, 2e-6));
  }
}

/// The gradient of a matrix that follows ReLU, whose input is the row itself, repeated.
template <std::size_t Hidden, std::size_t Out, class T>
void check_gradient(std::size_t count) {
  CAPTURE(Hidden, Out, count);
  constexpr std::size_t in = 7;
  Model<Seq<Linear<in, Hidden, NoBias>, ReLU, Linear<Hidden, Out>>, T> model;
  std::vector<T> repeat(Hidden * in);
  for (std::size_t h = 0; h < Hidden; ++h) repeat[h * in + h % in] = 1;
  model.template set<"0.weight">(repeat);

  const std::vector<T> x = wave<T>(count * in);
  const std::vector<T> dy = wave<T>(count * Out, 1);
  Values expected(Out * Hidden);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t row = 0; row < count; ++row) {
      expected[i] += static_cast<double>(dy[row * Out + i / Hidden]) *
                     std::max(static_cast<double>(x[row * in + i % Hidden % in]), 0.0);
    }
  }
  Trainer trainer{model, SGD{}};
  for (int pass = 0; pass < 2; ++pass) trainer.backward_from(x, dy);
  CHECK_THAT(values(trainer.template gradient<"2.weight">()), Near(expected, 2e-5));
}

using Net = Seq<Linear<256, 128>>;
using Wide = Model<Net>;

/// Whether output 0 is NaN for inputs of zero, for one row and for many.
bool shows_nan(const auto& model) {
  const std::vector<float> zeros(40 * Wide::inputs);
  std::vector<float> outputs(40 * Wide::outputs);
  model.predict(zeros, outputs);
  CHECK(std::isnan(outputs[0]) == std::isnan(model(std::span{zeros}.first(Wide::inputs))[0]));
  return std::isnan(outputs[0]);
}

}  // namespace

TEST_CASE("rows with zeros give the plain sums") {
  check<192, 128, float>();
  check<133, 240, float>();  // A short last word, and a short last panel.
  check<201, 144, float>();  // A last panel that takes the plain tile.
  check<131, 112, double>();
  check<133, 240, BFloat16>();
}

TEST_CASE("a gradient after ReLU is the plain sum") {
  for (const std::size_t count : {21U, 64U, 150U}) {
    check_gradient<133, 235, float>(count);
    check_gradient<70, 133, double>(count);
  }
}

TEST_CASE("an input that is NaN is not taken for zero") {
  std::vector<float> row(Wide::inputs);
  row[77] = std::numeric_limits<float>::quiet_NaN();
  CHECK(std::ranges::all_of(Wide{}(row), [](float y) { return std::isnan(y); }));
}

TEST_CASE("zero times a weight that is not finite is NaN, however the weight got there") {
  std::vector<float> weight(Wide::inputs * Wide::outputs);
  weight[3] = std::numeric_limits<float>::infinity();
  Wide bad;
  REQUIRE(!shows_nan(bad));
  bad.set<"0.weight">(weight);
  CHECK(shows_nan(bad));

  Wide model;
  REQUIRE(!shows_nan(model));
  SECTION("by rewriting") {
    model.rewrite([&](float* packed) { std::ranges::copy(bad.packed(), packed); });
  }
  SECTION("by a copy") { model = bad; }
  SECTION("by a move") { model = Wide{bad}; }
  SECTION("by mixing") { model.lerp(bad, 0.5); }
  CHECK(shows_nan(model));
}

TEST_CASE("a step cannot bring in a weight that is not finite") {
  Wide model;
  std::vector<float> row(Wide::inputs);
  row[3] = 1e15F;
  Trainer trainer{model, MSE{}, SGD{.lr = 1e20}};
  REQUIRE(std::isfinite(trainer.backward(row, std::vector<float>(Wide::outputs))));
  CHECK_FALSE(trainer.update());
  CHECK(!shows_nan(model));
}

TEST_CASE("a 16-bit weight that is not finite shows in either half of its float") {
  std::vector<float> weight(Wide::inputs * Wide::outputs);
  weight[GENERATE(0U, 1U)] = std::numeric_limits<float>::infinity();
  Model<Net, BFloat16> model;
  REQUIRE(!shows_nan(model));
  model.set<"0.weight">(weight);
  CHECK(shows_nan(model));
}

TEST_CASE("a row of zeros does not hide an output gradient that is NaN") {
  Model<Seq<Linear<67, 97, NoBias>>> model;
  Trainer trainer{model, SGD{}};
  std::vector<float> dy(std::size_t{64} * 97);
  dy.back() = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_AS(trainer.backward_from(std::vector<float>(std::size_t{64} * 67), dy), Error);
  CHECK_FALSE(trainer.update());
  CHECK(trainer.state().steps == 0);
}
