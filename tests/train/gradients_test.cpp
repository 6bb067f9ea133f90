// Gradients that are huge, tiny, not finite or out of date.

#include <cmath>
#include <limits>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// With the input 1, the weight's gradient is the output's.
using GivenGradient = TrainedLine<1>;

}  // namespace

TEST_CASE_METHOD(GivenGradient, "A gradient whose square overflows is still clipped") {
  trainer.backward_from(one, Values{1e200});
  CHECK(trainer.clip_grad_norm(2) == Approx(1e200));
  CHECK(trainer.gradient<"0.weight">()[0] == Approx(2));
}

TEST_CASE_METHOD(GivenGradient, "A norm to clip to must be at least 0") {
  trainer.backward_from(one, one);
  CHECK_THROWS_AS(trainer.clip_grad_norm(-1), Error);
  CHECK_THROWS_AS(trainer.clip_grad_norm(std::nan("")), Error);
  CHECK(trainer.gradient<"0.weight">()[0] == 1);
}

TEST_CASE_METHOD(GivenGradient, "A given gradient that is not finite is not applied") {
  const double bad = GENERATE(std::numeric_limits<double>::infinity(), std::nan(""));
  trainer.backward_from(one, one);
  CHECK_THAT(error_of([&] { trainer.backward_from(one, Values{bad}); }), contains("not finite"));
  CHECK_THAT(error_of([&] { trainer.backward_from(Values{bad}, one); }), contains("not finite"));
  CHECK_FALSE(trainer.update());
  CHECK(slope(model) == 1);
}

TEST_CASE_METHOD(GivenGradient, "update says whether it changed the model") {
  CHECK_FALSE(trainer.update());
  trainer.backward_from(one, one);
  CHECK(trainer.update());
  CHECK_FALSE(trainer.update());
  CHECK(slope(model) == 0.75);
}

TEST_CASE_METHOD(GivenGradient, "restore leaves no gradients to apply") {
  trainer.backward_from(one, one);
  trainer.restore(trainer.state());
  trainer.update();
  CHECK(slope(model) == 1);
}

TEST_CASE_METHOD(GivenGradient, "forward and backward_from refuse to write over what they read") {
  Values other{2};
  CHECK_THAT(error_of([&] { trainer.forward(one, one); }), contains("overlap"));
  CHECK_THAT(error_of([&] { trainer.backward_from(one, other, one); }), contains("overlap"));
  CHECK_THAT(error_of([&] { trainer.backward_from(one, other, other); }), contains("overlap"));
}

#ifdef __SSE2__
TEST_CASE_METHOD(GivenGradient, "Subnormal numbers are zero to a trainer, but not to its caller") {
  trainer.backward_from(Values{1e-160}, Values{1e-160});
  const volatile double smallest_normal = std::numeric_limits<double>::min();
  CHECK(smallest_normal / 2 > 0);
  CHECK(trainer.gradient<"0.weight">()[0] == 0);
}
#endif
