#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "catch.hpp"
#include "subject.hpp"

TEMPLATE_TEST_CASE("under -ffast-math the functions keep their precision and their limits", "",
                   float, double) {
  using Limits = std::numeric_limits<TestType>;
  std::vector<float> arguments{-100, -50, -3.3F, -1e-6F, 1e-20F, 0.4F, 9, 50, 88};
  for (float size = 1e-5F; size < 88; size *= 1.1F) {
    arguments.insert(arguments.end(), {size, -size});
  }
  for (const float given : arguments) {
    const long double x = given;
    const std::array exact{std::tanh(x),
                           1 / (1 + std::exp(-x)),
                           std::log1p(std::exp(x)),
                           std::expm1(x),
                           std::exp(x),
                           std::erf(x),
                           std::sin(x),
                           std::cos(x),
                           std::log1p(std::abs(x)),
                           std::log(std::abs(x)),
                           std::sqrt(std::abs(x))};
    const auto got = fast::functions(TestType{given});
    for (std::size_t i = 0; i < got.size(); ++i) {
      CAPTURE(x, i);
      CHECK(std::abs(got[i] - exact[i]) <=
            4 * Limits::epsilon() * std::abs(exact[i]) + Limits::min());
    }
  }
}

TEST_CASE("under -ffast-math division is exact") {
  CHECK(fast::functions(50.0F)[0] == 1);
  CHECK(fast::naive_sigmoid(-100) == 0);
  CHECK(fast::naive_sigmoid(0) == 0.5F);
}

TEST_CASE("under -ffast-math a norm still sees a small spread about a large mean") {
  // The mean, 1e7 + 0.5, is no float. The norm gives -1 and 1.
  CHECK(fast::normalised({1e7F, 1e7F + 1})[1] == Approx(1 / (1 + std::exp(-2.0))));
}

TEST_CASE("under -ffast-math a step that is not finite is still refused") {
  CHECK(fast::step(3, 1, 1).weight == 2);

  using Limits = std::numeric_limits<float>;
  for (const auto& [weight, x, target] :
       {std::array{3.0F, Limits::quiet_NaN(), 1.0F}, std::array{3.0F, 1.0F, Limits::infinity()},
        std::array{0.0F, 1e30F, 1e15F}}) {  // Only the gradient overflows.
    const fast::Step refused = fast::step(weight, x, target);
    CHECK(!std::isfinite(refused.loss));
    CHECK(refused.weight == weight);
  }
}

// Compilers take a root from an estimate of its reciprocal, which gives NaN at both ends.
TEST_CASE("under -ffast-math Adam bears a squared gradient that is 0 or overflows") {
  CHECK(fast::adam_step(3, 1, 1).weight == Approx(2.75));
  CHECK(fast::adam_step(3, 0, 1).weight == 3);
  CHECK(fast::adam_step(0, 1e15F, 1e10F).weight == 0);  // As in PyTorch: -2e24 over infinity.
}
