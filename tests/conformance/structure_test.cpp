#include <typenet/testing/conformance.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using testing::check_passes, testing::conformance;

TEST_CASE("Dropout conforms, so its mask depends on neither the layout nor the number type") {
  CHECK(conformance<Dropout<0.3>, 17>() == no_faults);
  CHECK(check_passes<Dropout<0.3>, 3, double>() == no_faults);
}

TEST_CASE("the scaling layers conform") {
  CHECK(conformance<Standardize<5, 0.01>, 5>() == no_faults);
  CHECK(conformance<MinMax<17>, 17>() == no_faults);
  CHECK(conformance<Rescale<3>, 3>() == no_faults);
}

TEST_CASE("Slice conforms") {
  CHECK(conformance<Slice<3, 37>, 41>() == no_faults);
  CHECK(check_passes<Slice<16, 17>, 17>() == no_faults);
}

TEST_CASE("the blocks conform") {
  CHECK(conformance<Residual<Linear<5, 5>, Tanh, Residual<Sigmoid>>, 5>() == no_faults);
  CHECK(conformance<Gated<Sigmoid, Identity>, 5>() == no_faults);
  CHECK(conformance<SwiGLU<5, 3>, 5>() == no_faults);
  CHECK(conformance<Perceptron<5>, 5>() == no_faults);
}
