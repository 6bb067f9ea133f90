// The forms that rows may take.

#include <array>
#include <span>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {
using Small = Model<Linear<3, 2, NoBias>>;
}

TEST_CASE("two-dimensional C arrays are rows") {
  Small model;
  const float weight[2][3]{{1, 2, 3}, {4, 5, 6}};
  model.set<"weight">(weight);

  float x[2][3]{{1, 0, 0}, {0, 1, 1}};
  float y[2][2]{};
  model.predict(x, y);
  CHECK(values(std::span{y[0]}, std::span{y[1]}) == Values{1, 4, 5, 11});

  float slopes[2][3]{};
  model.jacobian(x[0], slopes);
  CHECK(values(std::span{slopes[0]}, std::span{slopes[1]}) == Values{1, 2, 3, 4, 5, 6});

  const float targets[2][2]{{0, 4}, {5, 8}};
  const float weights[2][2]{{3, 1}, {1, 1}};
  const Trainer trainer{model, MSE{}, SGD{}};
  CHECK(trainer.loss(x, targets, weights) == (3.0F * 1 + 9) / 4);
}

TEST_CASE("set takes a view of other memory") {
  Small model;
  const std::array<double, 6> by_column{1, 4, 2, 5, 3, 6};
  model.set<"weight">(rows<3>(by_column.data(), 2, 1, 2));
  CHECK(values(model.get<"weight">()) == Values{1, 2, 3, 4, 5, 6});
  CHECK_THAT(error_of([&] { model.set<"weight">(rows<3>(by_column.data(), 1)); }),
             contains("has 6 values but 3 were given"));
}
