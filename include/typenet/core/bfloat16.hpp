// Numbers of 16 bits: the upper half of a float. Two of them share the bits of one float.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET {

/// As a model's number type: stores matrices in 16 bits, and computes in float.
struct BFloat16 {};

namespace detail {

/// Rounds to nearest, and a tie to even.
constexpr std::uint32_t to_bfloat16(double value) {
  const auto single = static_cast<float>(value);
  const auto bits = std::bit_cast<std::uint32_t>(single);
  if ((bits & 0x7fffffff) > 0x7f800000) {
    return 0x7fc0;
  }
  // Rounding to a float may have made a tie that the value was not.
  const auto kept = static_cast<double>(single);
  const bool up_at_tie = value == kept ? (bits >> 16) % 2 == 1 : (value > kept) == (value > 0);
  return (bits + 0x7fff + (up_at_tie ? 1 : 0)) >> 16;
}

/// Half 0 or 1 of each lane, as a float.
template <simd::AnyPack P>
TYPENET_INLINE constexpr P half_of(P pairs, std::size_t half) {
  return P::from_bits(half == 0 ? pairs.bits() << 16
                                : pairs.bits() & typename P::Bits(0xffff0000U));
}

constexpr float with_half(float pair, std::size_t half, double value) {
  const auto bits = std::bit_cast<std::uint32_t>(pair);
  const std::uint32_t rounded = to_bfloat16(value);
  return std::bit_cast<float>(half == 0 ? (bits & 0xffff0000U) | rounded
                                        : (bits & 0xffffU) | rounded << 16);
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
