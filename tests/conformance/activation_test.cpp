#include <typenet/layer/activation.hpp>
#include <typenet/testing/conformance.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using testing::conformance;

namespace {
using namespace dsl;
struct Mish : Activation<x * tanh(softplus(x))> {};
}  // namespace

TEMPLATE_TEST_CASE("an activation conforms", "", Identity, Step, Sigmoid, Tanh, ReLU, GELU,
                   GELUTanh, SiLU, Softplus, LeakyReLU<0.2>, ELU<>, (Clamp<-1, 1>), Mish) {
  CHECK(conformance<TestType, 5>() == no_faults);
}
