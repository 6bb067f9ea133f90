#include <cstddef>
#include <limits>
#include <vector>

#include <typenet/simd/pack.hpp>

#include "catch.hpp"

TEMPLATE_TEST_CASE("all_finite looks at every value", "", float, double) {
  using P = typenet::detail::simd::Pack<TestType>;
  using Limits = std::numeric_limits<TestType>;
  const std::size_t count = GENERATE(1U, 4U, 9U) * P::lanes;
  const std::vector<TestType> finite(count, Limits::lowest());
  CHECK(typenet::detail::simd::all_finite<P>(finite.data(), count));
  for (const TestType bad : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    for (std::size_t i = 0; i < count; ++i) {
      auto spoilt = finite;
      spoilt[i] = bad;
      CAPTURE(count, bad, i);
      CHECK_FALSE(typenet::detail::simd::all_finite<P>(spoilt.data(), count));
    }
  }
}
