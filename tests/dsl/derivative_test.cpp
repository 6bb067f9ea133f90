#include <cmath>
#include <limits>

#include <typenet/layer/activation.hpp>

#include "catch.hpp"

namespace {

using namespace typenet::dsl;
using P = typenet::detail::simd::Pack<double>;

constexpr auto result = in<1>;

template <class A>
constexpr bool needs_input =
    tree::mentions<tree::TypeOf<tree::derivative<A::expression, x, result>>, 0>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <auto E>
constexpr bool differentiates_to(auto expected) {
  return tree::identical(tree::derivative<E, x, result>, expected);
}

template <auto E>
double value(double at) {
  return typenet::Activation<E>::value(P{at}).array()[0];
}

template <auto E>
double slope(double at) {
  return typenet::Activation<E>::slope(P{at}, P{value<E>(at)}).array()[0];
}

}  // namespace

TEST_CASE("derivatives are simplified at compile time") {
  STATIC_REQUIRE(differentiates_to<3 * x + 2>(typenet::Number{3}));
  STATIC_REQUIRE(differentiates_to<0.5 * square(x)>(x));
  STATIC_REQUIRE(differentiates_to<-cos(x)>(sin(x)));
  STATIC_REQUIRE(differentiates_to<x - x>(typenet::Number{0}));
  STATIC_REQUIRE(differentiates_to<exp(x)>(result));
  STATIC_REQUIRE(differentiates_to<tanh(x)>(1 - square(result)));
  STATIC_REQUIRE(differentiates_to<max(x, 0)>(where(result > 0, 1, 0)));
}

TEST_CASE("the input is kept only where the slope needs it") {
  STATIC_REQUIRE(!needs_input<typenet::ReLU>);
  STATIC_REQUIRE(!needs_input<typenet::Tanh>);
  STATIC_REQUIRE(!needs_input<typenet::Sigmoid>);
  STATIC_REQUIRE(needs_input<typenet::GELU>);
}

TEST_CASE("each primitive has the slope of the textbooks") {
  const auto near = [](double expected) { return Approx(expected).epsilon(1e-13); };
  CHECK(slope<sqrt(x)>(4) == near(0.25));
  CHECK(slope<1 / x>(2) == near(-0.25));
  CHECK(slope<x / (x + 1)>(1) == near(0.25));
  CHECK(slope<x * x * x>(2) == near(12));
  CHECK(slope<log(x)>(4) == near(0.25));
  CHECK(slope<log1p(x)>(3) == near(0.25));
  CHECK(slope<expm1(2 * x)>(1) == near(2 * std::exp(2.0)));
  CHECK(slope<sigmoid(x)>(0) == near(0.25));
  CHECK(slope<softplus(x)>(std::log(3.0)) == near(0.75));
  CHECK(slope<erf(x)>(1) == near(2 / std::sqrt(std::acos(-1.0)) / std::exp(1.0)));
  CHECK(slope<sin(x)>(1) == near(std::cos(1.0)));
  CHECK(slope<abs(x)>(-2) == -1);
  CHECK(slope<(x > 1) * x>(2) == 1);
  CHECK(value<(x == 2) + (x != 2) * 5 + (x <= 2) + (x >= 3)>(2) == 2);
}

TEST_CASE("a tie takes the second argument's slope, and abs has none at 0") {
  CHECK(slope<max(2 * x, 3 * x)>(0) == 3);
  CHECK(slope<min(2 * x, 3 * x)>(0) == 3);
  CHECK(slope<max(0, x)>(0) == 1);
  CHECK(slope<abs(x)>(0) == 0);
}

TEST_CASE("a branch that is not taken may be infinite or NaN") {
  CHECK(value<where(x > 0, log(x), x)>(-1) == -1);
  CHECK(slope<where(x > 0, sqrt(x), x)>(-1) == 1);
  CHECK(slope<where(x == 0, 0, 1 / x)>(0) == 0);
  CHECK(slope<sqrt(max(x, 0))>(-1) == 0);
}

TEST_CASE("min and max pass on a NaN in either argument") {
  CHECK(std::isnan(value<max(0, x)>(not_a_number)));
  CHECK(std::isnan(value<min(0, x)>(not_a_number)));
  CHECK(std::isnan(value<min(x, 0)>(not_a_number)));
}

TEMPLATE_TEST_CASE("an activation passes NaN on", "", typenet::ReLU, typenet::LeakyReLU<>,
                   typenet::ELU<>, typenet::Sigmoid, typenet::Tanh, typenet::GELU,
                   typenet::GELUTanh, typenet::SiLU, typenet::Softplus, (typenet::Clamp<-1, 1>)) {
  CHECK(std::isnan(value<TestType::expression>(not_a_number)));
}
