#include <typenet/testing/conformance.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using dsl::in;
using testing::check_passes, testing::conformance;

TEST_CASE("PReLU conforms") {
  CHECK(conformance<PReLU<17>, 17>() == no_faults);
  CHECK(check_passes<PReLU<>, 5>() == no_faults);
}

TEST_CASE("the reductions conform, and so does a Concat of them") {
  using All = Concat<ReduceSum<>, ReduceMean<>, Identity, ReduceMax<>, ReduceL2<>, Parameter<3>>;
  CHECK(check_passes<All, 19>() == no_faults);
}

TEST_CASE("a Combine of slices conforms") {
  using Join = Combine<in<0> * tanh(in<1>) + in<2>, Slice<0, 5>, Slice<4, 9>, Slice<8, 9>>;
  CHECK(conformance<Join, 9>() == no_faults);
}

TEST_CASE("layers conform along each axis of a row") {
  using Net = Seq<Reshape<3, 2, 5>, BatchNorm<3>, Linear<5, 4>, Permute<2, 0, 1>, Softmax,
                  Dropout<0.2>, Slice<1, 3, 1>>;
  CHECK(check_passes<Net, 30>() == no_faults);
}
