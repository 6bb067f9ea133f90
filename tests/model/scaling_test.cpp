#include <cmath>
#include <cstddef>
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

TEST_CASE("lerp takes a scaling layer from the side on which it is set") {
  Scaling set, unset;
  set.calibrate(Values{998, 0, 1002, 2}, Values{5, 5, 7, 9});
  const Values expected{1000, 1, 2, 1, 1, 2, 6, 7};
  const auto scaling = [](const Scaling& model) {
    return values(model.get<"0.mean">(), model.get<"0.std">(), model.get<"1.scale">(),
                  model.get<"1.shift">());
  };
  const double tau = GENERATE(0.005, 0.9);

  set.lerp(unset, tau);
  CHECK(scaling(set) == expected);
  Scaling target;
  target.lerp(unset, tau);
  CHECK(values(target({3, -4})) == Values{3, -4});  // Still unset, or eps would count.
  target.lerp(set, tau);
  CHECK(scaling(target) == expected);
  CHECK(target({3, -4}) == set({3, -4}));
}

TEMPLATE_TEST_CASE("A feature that differs only by rounding counts as constant", "", float,
                   double) {
  using T = TestType;
  const T level{0.3F}, next = std::nextafter(level, T{1});
  const std::vector<T> noisy{level, next, level, level};
  Model<Standardize<1>, T> standard;
  Model<MinMax<1>, T> range;
  Model<Rescale<1>, T> rescale;
  standard.calibrate(noisy);
  range.calibrate(noisy);
  rescale.calibrate(noisy, noisy);
  CHECK_THAT(values(standard({next}), range({next})), Near({0, 0}, 1e-7));
  CHECK(rescale.template get<"scale">()[0] == 1);

  // A feature is not constant for being small, or far from zero.
  for (const std::vector<T>& real : {std::vector<T>{0, T{1e-30F}}, std::vector<T>{1e6, 1e6 + 1},
                                     std::vector<T>{0x1p40, 0x1p40 + 0x1p18}}) {
    standard.calibrate(real);
    range.calibrate(real);
    CHECK_THAT(values(standard({real[1]}), range({real[1]})), Near({1, 1}, 1e-6));
  }
}

TEST_CASE("A very wide layer is calibrated and applied feature by feature") {
  constexpr std::size_t width = 1541;
  Values x(2 * width), expected(width);
  for (std::size_t i = 0; i < width; ++i) {
    const auto centre = static_cast<double>(i), spread = 1 + centre / 8;
    x[i] = centre - spread;
    x[width + i] = centre + spread;
    expected[i] = -centre / spread;
  }
  Model<Standardize<width>, double> model;
  model.calibrate(x);
  CHECK_THAT(values(model(Values(width, 0))), Near(expected, 1e-12));
}

TEST_CASE("lerp keeps an infinity that both have, and is exact at its ends for any weights") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Model<Linear<1, 2>> model, other;
  model.set<"bias">({-infinity, 3e38F});
  other.set<"bias">({-infinity, -3e38F});
  model.lerp(other, 0);
  CHECK(values(model.get<"bias">()) == Values{-infinity, 3e38F});
  model.lerp(other, 1);
  model.lerp(other, 0.005);
  CHECK(values(model.get<"bias">()) == Values{-infinity, -3e38F});
}
