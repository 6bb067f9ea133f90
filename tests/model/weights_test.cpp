#include <cmath>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

TEST_CASE("Layers of one shape start with different weights") {
  const Model<Seq<Linear<3, 3>, Linear<3, 3>>> model;
  CHECK(values(model.get<"0.weight">()) != values(model.get<"1.weight">()));
  CHECK(values(model.get<"0.bias">()) != values(model.get<"1.bias">()));
}

TEST_CASE("lerp takes any finite share, and is exact at both ends") {
  const auto mixed = [](double from, double to, double share) {
    auto model = line(from);
    model.lerp(line(to), share);
    return slope(model);
  };
  for (const double share : {-1.0, 0.25, 0.5, 0.75, 2.0}) {
    CHECK(mixed(1, 9, share) == 1 + 8 * share);
  }
  CHECK(mixed(0.1, 1e20, 0) == 0.1);
  CHECK(mixed(1e20, 0.1, 1) == 0.1);
  CHECK_THAT(error_of([&] { mixed(1, 9, std::nan("")); }), contains("finite"));
}
