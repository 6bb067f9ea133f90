// Padding lanes may hold anything. Small numbers there would hide a missing mask, since they meet
// weights of zero; NaN does not.

#include <typenet/testing/conformance.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

using namespace typenet;
using testing::check_passes;

namespace {

// The identity, but NaN at 0 in value and slope. After a Linear with no bias, 0 is the padding.
using Poison = Activation<(dsl::x / dsl::x) * dsl::x>;

template <class... L>
using AfterPoison = Seq<Linear<3, 19, NoBias>, Poison, L...>;

}  // namespace

TEST_CASE("NaN in the padding reaches no product and no gradient") {
  STATIC_REQUIRE(!detail::kernel::along_outputs(2, 19));
  CHECK(check_passes<AfterPoison<Linear<19, 2, NoBias>, Poison>, 3>() == no_faults);
  STATIC_REQUIRE(detail::kernel::along_outputs(67, 19));
  CHECK(check_passes<AfterPoison<Linear<19, 67, NoBias>, Poison>, 3>() == no_faults);
}

TEST_CASE("NaN in the padding reaches no sum over features or rows") {
  CHECK(check_passes<AfterPoison<BatchNorm<19>, LayerNorm<19>, Softmax>, 3>() == no_faults);
}

TEST_CASE("Slice takes no gradient from the padding, when it ends one short of a pack") {
  CHECK(check_passes<Seq<Slice<0, 15>, LogSoftmax>, 17>() == no_faults);
}
