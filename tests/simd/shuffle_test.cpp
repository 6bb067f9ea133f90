#include <array>
#include <cstddef>
#include <numeric>
#include <utility>

#include <typenet/simd/shuffle.hpp>

#include "catch.hpp"

using namespace typenet::detail::simd;

namespace {

/// N packs that hold 0, 1, 2, ... in order.
template <class P, std::size_t N>
struct Counting {
  P packs[N];

  Counting() {
    std::array<typename P::Scalar, N * P::lanes> values{};
    std::iota(values.begin(), values.end(), 0);
    for (std::size_t i = 0; i < N; ++i) {
      packs[i] = P::load(&values[i * P::lanes]);
    }
  }

  [[nodiscard]] bool has_strides(std::size_t by_pack, std::size_t by_lane) const {
    bool all = true;
    for (std::size_t i = 0; i < N * P::lanes; ++i) {
      const std::size_t pack = i / P::lanes;
      const std::size_t lane = i % P::lanes;
      all = all &&
            static_cast<std::size_t>(packs[pack].array()[lane]) == pack * by_pack + lane * by_lane;
    }
    return all;
  }
};

template <class P, std::size_t N>
void check_width() {
  CAPTURE(N);
  Counting<P, N> values;
  if constexpr (N <= P::lanes) {
    const auto sums = fold<P::lanes>(values.packs, [](auto a, auto b) { return a + b; }).array();
    for (std::size_t i = 0; i < N; ++i) {
      CHECK(static_cast<std::size_t>(sums[i]) ==
            i * P::lanes * P::lanes + P::lanes * (P::lanes - 1) / 2);
    }
  }
  deinterleave<false>(values.packs);
  CHECK(values.has_strides(1, N));
  deinterleave<true>(values.packs);
  CHECK(values.has_strides(P::lanes, 1));
}

}  // namespace

TEMPLATE_TEST_CASE("packs transpose and fold", "", Pack<float>, Pack<double>) {
  Counting<TestType, TestType::lanes> square;
  transpose(square.packs);
  CHECK(square.has_strides(1, TestType::lanes));

  []<std::size_t... N>(std::index_sequence<N...>) {
    (check_width<TestType, N>(), ...);
  }(std::index_sequence<1, 2, 3, 4, 5, 8, 11, 16, 17>{});
}
