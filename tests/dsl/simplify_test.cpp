// Each rule of simplification, on an expression whose slope goes through it.

#include <typenet/layer/activation.hpp>

#include "catch.hpp"

namespace {

using namespace typenet::dsl;

template <auto E>
double slope_at_three() {
  const typenet::detail::simd::Pack<double> three = 3;
  return typenet::Activation<E>::slope(three, typenet::Activation<E>::value(three)).array()[0];
}

}  // namespace

TEST_CASE("simplification keeps signs and factors") {
  CHECK(slope_at_three<1 - square(x)>() == -6);
  CHECK(slope_at_three<-(-square(x))>() == 6);
  CHECK(slope_at_three<square(-x)>() == 6);
  CHECK(slope_at_three<square(1 - x)>() == 4);
  CHECK(slope_at_three<x * (0 - x)>() == -6);
  CHECK(slope_at_three<5 * square(x)>() == 30);
  CHECK(slope_at_three<square(x) / 4>() == 1.5);
}

TEST_CASE("min and max take the slope of the argument that they chose") {
  CHECK(slope_at_three<min(2 * x, square(x))>() == 2);
  CHECK(slope_at_three<min(square(x), 2 * x)>() == 2);
  CHECK(slope_at_three<max(2 * x, square(x))>() == 6);
  CHECK(slope_at_three<max(square(x), 2 * x)>() == 6);
}
