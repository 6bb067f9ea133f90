#include <typenet/layer/linear.hpp>
#include <typenet/testing/conformance.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using testing::check_passes, testing::conformance;

TEST_CASE("Linear conforms on both sides of each lane count") {
  CHECK(conformance<Linear<3, 5>, 3>() == no_faults);
  CHECK(check_passes<Linear<1, 1, NoBias>, 1>() == no_faults);
  CHECK(check_passes<Linear<9, 4>, 9>() == no_faults);
  CHECK(check_passes<Linear<7, 17>, 7>() == no_faults);
  CHECK(check_passes<Linear<15, 16>, 15>() == no_faults);
  CHECK(check_passes<Linear<5, 3>, 5, double>() == no_faults);
}

TEST_CASE("Linear conforms across panels, with its lanes along outputs or along inputs") {
  STATIC_REQUIRE(detail::kernel::along_outputs(133, 25));
  CHECK(check_passes<Linear<25, 133>, 25>() == no_faults);
  STATIC_REQUIRE(!detail::kernel::along_outputs(18, 131));
  CHECK(check_passes<Linear<131, 18>, 131>() == no_faults);
}
