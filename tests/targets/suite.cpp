// The conformance suite and the maths tests as one program, which needs no library for its target.
#define CATCH_CONFIG_MAIN

#include "conformance/activation_test.cpp"
#include "conformance/linear_test.cpp"
#include "conformance/own_layer_test.cpp"
#include "conformance/row_test.cpp"
#include "conformance/structure_test.cpp"
#include "simd/maths_test.cpp"
#include "simd/shuffle_test.cpp"

TEST_CASE("the suite runs on the instruction set that it was built to test") {
  CHECK(typenet::instruction_set == EXPECTED_TARGET);
}
