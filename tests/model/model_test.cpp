// A model as a value: its first weights, its tensors, copies and constant evaluation.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Small = Seq<Linear<3, 4>, ReLU, Linear<4, 2>>;
using Large = Seq<Linear<100, 300>, ReLU, Linear<300, 2>>;

Values weights(const auto& model) {
  return values(model.template get<"0.weight">(), model.template get<"0.bias">(),
                model.template get<"2.weight">(), model.template get<"2.bias">());
}

// Uniform over plus or minus `bound`: mean 0 and variance bound^2 / 3, within 4 standard errors.
void check_uniform(const Values& sample, double bound) {
  const auto count = static_cast<double>(sample.size());
  const auto [low, high] = std::ranges::minmax(sample);
  CHECK(std::max(-low, high) <= bound * (1 + 1e-6));
  const double mean = std::accumulate(sample.begin(), sample.end(), 0.0) / count;
  const double square =
      std::inner_product(sample.begin(), sample.end(), sample.begin(), 0.0) / count;
  CHECK(std::abs(mean) < 4 * bound / std::sqrt(3 * count));
  CHECK(square == Approx(bound * bound / 3).epsilon(4 * std::sqrt(0.8 / count)));
}

constexpr auto constant_model = [] {
  StaticModel<Seq<Linear<2, 3>, Tanh, Linear<3, 2>, Softmax>> model;
  model.set<"0.weight">({1.0F, 0.0F, 0.0F, 1.0F, 1.0F, -1.0F});
  model.set<"0.bias">({0.0F, 0.0F, 0.5F});
  model.set<"2.weight">({1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 1.0F});
  model.set<"2.bias">(std::array{0.0F, 0.0F});
  return model;
}();

}  // namespace

TEST_CASE("A model states its sizes") {
  STATIC_REQUIRE(Model<Small>::inputs == 3);
  STATIC_REQUIRE(Model<Small>::outputs == 2);
  STATIC_REQUIRE(Model<Small>::parameter_count == 3 * 4 + 4 + 4 * 2 + 2);
  STATIC_REQUIRE(std::is_empty_v<Small>);
  STATIC_REQUIRE(
      std::is_same_v<decltype(Model<Small, double>{}({1.0, 2.0, 3.0})), std::array<double, 2>>);
}

TEST_CASE("A seed decides the first weights") {
  CHECK(weights(Model<Small>{}) == weights(Model<Small>{Seed{0}}));
  CHECK(weights(Model<Small>{Seed{1}}) != weights(Model<Small>{Seed{2}}));

  // Constant evaluation has one lane, so this also shows that padding takes no random numbers.
  static constexpr StaticModel<Small> constant{Seed{7}};
  CHECK(weights(constant) == weights(Model<Small>{Seed{7}}));
}

TEST_CASE("The initialisers have PyTorch's distributions") {
  Model<Large> model{Seed{3}};
  SECTION("default") {
    check_uniform(values(model.get<"0.weight">()), 1 / std::sqrt(100));
    check_uniform(values(model.get<"0.bias">()), 1 / std::sqrt(100));
    check_uniform(values(model.get<"2.weight">()), 1 / std::sqrt(300));
  }
  SECTION("He") {
    model.initialize(init::He{}, Seed{1});
    check_uniform(values(model.get<"0.weight">()), std::sqrt(6.0 / 100));
    check_uniform(values(model.get<"2.weight">()), std::sqrt(6.0 / 300));
    CHECK(values(model.get<"0.bias">()) == Values(300));
  }
  SECTION("Xavier") {
    model.initialize(init::Xavier{}, Seed{1});
    check_uniform(values(model.get<"0.weight">()), std::sqrt(6.0 / 400));
    check_uniform(values(model.get<"2.weight">()), std::sqrt(6.0 / 302));
    CHECK(values(model.get<"2.bias">()) == Values(2));
  }
  SECTION("Zeros") {
    model.initialize(init::Zeros{});
    CHECK(weights(model) == Values(Model<Large>::parameter_count));
  }
}

TEST_CASE("Norms start as PyTorch's do, and initialize leaves them alone") {
  Model<Seq<Linear<2, 2>, BatchNorm<2>, LayerNorm<2>, RMSNorm<2, 1e-6>>> model;
  model.initialize(init::Zeros{});
  CHECK(values(model.get<"1.weight">(), model.get<"1.running_var">(), model.get<"2.weight">(),
               model.get<"3.weight">()) == Values(8, 1));
  CHECK(values(model.get<"1.bias">(), model.get<"1.running_mean">(), model.get<"2.bias">(),
               model.get<"1.num_batches_tracked">()) == Values(7));
}

TEMPLATE_TEST_CASE("Copies and moves carry the weights and share nothing", "", Model<Small>,
                   Model<Large>, StaticModel<Small>, (Model<Large, BFloat16>)) {
  TestType model{Seed{1}};
  const Values original = weights(model);

  TestType copy = model;
  TestType assigned;
  assigned = model;
  model.initialize(init::Zeros{});
  CHECK(weights(copy) == original);
  CHECK(weights(assigned) == original);

  const TestType moved = std::move(copy);
  model = std::move(assigned);
  CHECK(weights(moved) == original);
  CHECK(weights(model) == original);

  copy = moved;  // a model that was moved from can be assigned to
  CHECK(weights(copy) == original);
}

TEMPLATE_TEST_CASE("Assignment to itself and swaps lose no weights", "", Model<Small>, Model<Large>,
                   StaticModel<Small>) {
  TestType model{Seed{1}}, other{Seed{2}};
  const Values original = weights(model), others = weights(other);
  TestType& same = model;

  model = same;
  CHECK(weights(model) == original);
  model = std::move(same);
  CHECK(weights(model) == original);
  std::swap(model, model);
  CHECK(weights(model) == original);
  std::swap(model, other);
  CHECK(weights(model) == others);
  CHECK(weights(other) == original);
}

TEST_CASE("A model converts to another number type only explicitly") {
  STATIC_REQUIRE(!std::is_convertible_v<Model<Small>, Model<Small, double>>);
  const Model<Small> model{Seed{5}};
  const Model<Small, double> wide{model};
  CHECK(weights(wide) == weights(model));
  CHECK(weights(Model<Small>{wide}) == weights(model));
}

TEST_CASE("Rows may be flat or arrays, in any contiguous range") {
  Model<Small> model;
  model.set<"0.weight">({1, 0, 0, 0, 1, 0, 0, 0, 1, -1, -1, -1});
  model.set<"0.bias">({0, 0, 0, 0});
  model.set<"2.weight">(std::vector<float>{1, 10, 100, 0, 0, 0, 0, 1});
  model.set<"2.bias">({0.0F, 0.5F});
  const std::vector<std::array<float, 3>> x{{1, 2, 3}, {-1, -2, 1}};
  const std::array<float, 6> flat{1, 2, 3, -1, -2, 1};

  CHECK(model({1, 2, 3}) == std::array{321.0F, 0.5F});
  CHECK(model(x[1]) == std::array{100.0F, 2.5F});
  CHECK(model(std::span(flat).subspan(3)) == std::array{100.0F, 2.5F});

  std::array<float, 4> y{};
  model.predict(x, y);
  CHECK(y == std::array{321.0F, 0.5F, 100.0F, 2.5F});
  std::vector<std::array<float, 2>> y_rows(2);
  model.predict(rows<3>(flat.data(), 2), std::span(y_rows));
  CHECK(values(y_rows[0], y_rows[1]) == values(y));

  std::vector<float> none;
  CHECK_NOTHROW(model.predict(std::vector<float>{}, none));

  const auto jacobian = model.jacobian(x[1]);
  CHECK(values(jacobian[0]) == Values{0, 0, 100});
  CHECK(values(jacobian[1]) == Values{-1, -1, -1});
}

TEST_CASE("classify picks the first largest output, or thresholds a single one") {
  const Model<Seq<Input<4>, Seq<Named<"last", Softmax>>, Identity>> many;
  CHECK(many.classify({1, 3, 3, 2}) == 1);
  CHECK(many.classify({-4, -3, -2, -1}) == 3);
  CHECK(many.classify({0.0F, 1e-12F, 0.0F, 0.0F}) == 1);  // softmax would round this to a tie

  const Model<Seq<Input<1>, Sigmoid>> single;
  CHECK(single.classify({-0.01F}) == 0);
  CHECK(single.classify({0.0F}) == 1);
}

TEST_CASE("A StaticModel works in constant expressions") {
  STATIC_REQUIRE(constant_model.get<"0.weight">().size() == 6);
  STATIC_REQUIRE(constant_model.get<"0.weight">()[5] == -1);
  STATIC_REQUIRE(constant_model.classify({0.5F, -0.25F}) == 1);
  constexpr auto constant = constant_model({0.5F, -0.25F});

  const double margin = std::tanh(-0.25) + std::tanh(1.25) - std::tanh(0.5);
  const double second = 1 / (1 + std::exp(-margin));
  CHECK_THAT(values(constant), Near({1 - second, second}, 1e-6));
  CHECK_THAT(values(constant_model(std::vector{0.5F, -0.25F})), Near({1 - second, second}, 1e-6));
}
