#include <cmath>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {
using Scaling = Model<Seq<Standardize<2, 0.5>, Rescale<2>>, double>;
}

TEST_CASE("Standardize's eps counts neither while it is unset nor for a constant feature") {
  Scaling model;
  CHECK(values(model({3, -4})) == Values{3, -4});

  model.calibrate(Values{-1, 7, 2, 7});  // the first feature is 0.5 plus or minus 1.5
  CHECK_THAT(values(model({4.5, 10})), Near({2, 3}, 1e-15));
}

TEST_CASE("calibrate refuses values that are not finite, and then fits no layer") {
  const double bad = GENERATE(std::nan(""), std::numeric_limits<double>::infinity());
  const Values fine{1, 2, 3, 5}, spoilt{1, 2, 3, bad};
  Scaling model;
  CHECK_THAT(error_of([&] { model.calibrate(spoilt, fine); }),
             contains("0.mean") && contains("feature 1"));
  CHECK_THAT(error_of([&] { model.calibrate(fine, spoilt); }),
             contains("1.scale") && contains("feature 1"));
  CHECK(values(model({3, -4})) == Values{3, -4});
}
