// Settings at the ends of their ranges, and past them.

#include <cmath>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

TEST_CASE("A decay rate of 1 is refused") {
  auto model = line(1);
  CHECK_THAT(error_of([&] { Trainer{model, MSE{}, Adam{.beta1 = 1}}; }), contains("beta1"));
  CHECK_THAT(error_of([&] { Trainer{model, MSE{}, Adam{.beta2 = 1}}; }), contains("beta2"));
  CHECK_THAT(error_of([&] { Trainer{model, MSE{}, RMSprop{.alpha = 1}}; }), contains("alpha"));
}

TEMPLATE_TEST_CASE("With an eps of 0, a weight with no gradient stays as it is", "", Adam,
                   RMSprop) {
  auto model = line(1);
  Trainer trainer{model, MSE{}, TestType{.eps = 0}};
  trainer.step(Values{2}, Values{2});
  CHECK(slope(model) == 1);
}

TEST_CASE("Huber's delta must be positive") {
  auto model = line(1);
  const double delta = GENERATE(0.0, -1.0, std::nan(""));
  const auto step = [&] { Trainer{model, Huber{delta}, SGD{}}.step(Values{1}, Values{0}); };
  CHECK_THAT(error_of(step), contains("delta"));
}
