#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include "catch.hpp"
#include "subject.hpp"

TEST_CASE("under -ffast-math the functions keep their precision and their limits") {
  const float given = GENERATE(-100.0F, -50.0F, -3.3F, -1e-6F, 1e-20F, 0.4F, 9.0F, 50.0F, 88.0F);
  const auto x = static_cast<double>(given);
  const std::array exact{std::tanh(x),
                         1 / (1 + std::exp(-x)),
                         std::log1p(std::exp(x)),
                         std::expm1(x),
                         std::exp(x),
                         std::erf(x),
                         std::sin(x),
                         std::log1p(std::abs(x))};
  const std::array<float, 8> got = fast::functions(given);
  for (std::size_t i = 0; i < got.size(); ++i) {
    CAPTURE(x, i);
    CHECK(std::abs(got[i] - exact[i]) <= 5e-7 * std::abs(exact[i]) + 2e-38);
  }
}

TEST_CASE("under -ffast-math division is exact") {
  CHECK(fast::functions(50)[0] == 1);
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
