// What the machine allows: the matrix products at FMA peak, and the weights read by a plain loop.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "../contestant.hpp"

namespace bench {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t vector_bytes = 64, sums = 24;
#elif defined(__AVX__)
constexpr std::size_t vector_bytes = 32, sums = 12;
#elif defined(__aarch64__)
constexpr std::size_t vector_bytes = 16, sums = 24;
#else
constexpr std::size_t vector_bytes = 16, sums = 12;
#endif

using Vector [[gnu::vector_size(vector_bytes)]] = float;

constexpr std::size_t rounds = 1 << 15;

void multiply_and_add(float* /*results*/) {
  volatile Vector unknown{};
  const Vector factor = unknown + 0.5F;
  const Vector term = unknown + 1;
  Vector sum[sums];
  for (Vector& each : sum) each = unknown;
  for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
    for (Vector& each : sum) each = each * factor + term;
  }
  for (const Vector& each : sum) unknown = each;
}

Entry at_peak(Mode mode, std::size_t products_a_row) {
  constexpr std::size_t products = rounds * sums * (vector_bytes / sizeof(float));
  return {mode, std::to_string(2 * products_a_row) + " FLOP", multiply_and_add,
          products / static_cast<double>(products_a_row)};
}

struct alignas(64) Stretch {
  Vector vectors[8];
};

Entry reading(std::size_t bytes) {
  // Small weights are read at the rate of a longer loop, which is also within the first cache.
  const std::size_t count = std::max<std::size_t>(bytes, 8192) / sizeof(Stretch);
  const std::size_t passes = 1 + (std::size_t{1} << 24) / (count * sizeof(Stretch));
  const auto read = [memory = std::vector(count, Stretch{{Vector{1}}}), passes](float*) {
    for (std::size_t pass = 0; pass < passes; ++pass) {
      for (const volatile Stretch& stretch : memory) {
#pragma GCC unroll 8
        for (const volatile Vector& vector : stretch.vectors) {
          [[maybe_unused]] const Vector value = vector;
        }
      }
    }
  };
  return {Mode::one_row, std::to_string(bytes) + " bytes", read,
          static_cast<double>(passes * count * sizeof(Stretch)) / static_cast<double>(bytes)};
}

}  // namespace
}  // namespace bench

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench;
  std::size_t weights = 0;
  std::size_t biases = 0;
  for (const Dense& layer : problem.layers) {
    weights += layer.weight.size();
    biases += layer.bias.size();
  }
  // A step has three products a layer, but the inputs need no gradient.
  contestant = {"Bound",
                Role::bound,
                {reading((weights + biases) * sizeof(float)), at_peak(Mode::many_rows, weights),
                 at_peak(Mode::training, 3 * weights - problem.layers[0].weight.size())}};
}
