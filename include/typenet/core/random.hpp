// Random numbers that are the same on every target, which those of <random> are not.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET {

struct Seed {
  std::uint64_t value = 0;

  constexpr Seed() = default;
  constexpr Seed(std::integral auto number) : value{static_cast<std::uint64_t>(number)} {}
};

namespace detail {

/// Steele, Lea and Flood's SplitMix64.
class Random {
 public:
  /// One seed gives a different sequence for each `stream`.
  constexpr Random(Seed seed, std::uint64_t stream) : state_{mix(mix(seed.value) + stream)} {}

  constexpr std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  /// Uniform in [0, bound), with a bias of at most 1 part in 2^32. It is the top 32 bits of the
  /// 96-bit product of a random word and `bound`.
  constexpr std::uint32_t below(std::uint32_t bound) {
    const std::uint64_t bits = next();
    return static_cast<std::uint32_t>(
        ((bits >> 32) * bound + ((bits & UINT32_MAX) * bound >> 32)) >> 32);
  }

  /// Fills `order` with 0, 1, 2, ... shuffled, by Fisher and Yates's method from the inside out.
  constexpr void permute(std::span<std::uint32_t> order) {
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      const std::uint32_t other = below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
  }

  /// Uniform in (-1, 1). It has 24 bits, so its product with a float is exact in a double.
  constexpr double symmetric() {
    const auto odd = static_cast<std::int32_t>(next() >> 40) * 2 + 1 - (1 << 24);
    return odd * 0x1p-24;
  }

 private:
  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
