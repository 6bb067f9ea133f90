#include <cstddef>

#include <typenet/testing/conformance.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using testing::check_passes, testing::conformance;

TEST_CASE("the softmaxes conform") {
  CHECK(conformance<Softmax, 17>() == no_faults);
  CHECK(conformance<LogSoftmax, 7>() == no_faults);
}

TEST_CASE("the norms conform") {
  CHECK(conformance<LayerNorm<9>, 9>() == no_faults);
  CHECK(conformance<RMSNorm<15, 1e-6>, 15>() == no_faults);
  CHECK(conformance<BatchNorm<17>, 17>() == no_faults);
}

TEST_CASE("layers that work on a segment of their features at a time conform") {
  CHECK(check_passes<Seq<Standardize<1027>, BatchNorm<1027>>, 1027>() == no_faults);
}

template <std::size_t N>
using Reductions = Seq<BatchNorm<N>, LayerNorm<N>, Softmax>;

TEST_CASE("sums over features and over rows conform on both sides of each lane count") {
  CHECK(check_passes<Seq<BatchNorm<1>, Softmax>, 1>() == no_faults);
  CHECK(check_passes<Reductions<3>, 3, double>() == no_faults);
  CHECK(check_passes<Reductions<5>, 5>() == no_faults);
  CHECK(check_passes<Reductions<16>, 16>() == no_faults);
  CHECK(check_passes<Reductions<147>, 147>() == no_faults);
}
