// Random numbers that are computed from a counter, so that they do not depend on the width or the
// layout of a pack.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// Chris Wellons's lowbias32 hash, with a key mixed in half way. `Words` is a 32-bit integer or a
/// register of them.
template <class Words>
TYPENET_INLINE constexpr Words scramble(Words a, std::uint32_t key) {
  a = (a ^ (a >> 16)) * Words(0x7feb352dU) + Words(key);
  a = (a ^ (a >> 15)) * Words(0x846ca68bU);
  return a ^ (a >> 16);
}

/// Lane i is uniform in [0, 1), in steps of 2^-23, and depends only on `key` and first + i * Step.
template <AnyPack P, std::size_t Step>
TYPENET_INLINE P uniform(std::uint64_t key, std::size_t first) {
  using T = typename P::Scalar;
  using Bits = typename P::Bits;
  const auto start = static_cast<std::uint32_t>(first + (key >> 32));
  const auto low_key = static_cast<std::uint32_t>(key);
  Bits bits{};
  if constexpr (P::lanes == 1) {
    bits = Bits{scramble(start, low_key)} << (8 * sizeof(T) - 32);
  } else {
    using Words = typename P::Primitives::Words;
    constexpr auto steps = [] {
      std::array<std::uint32_t, sizeof(P) / 4> words{};
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = static_cast<std::uint32_t>(i / (sizeof(T) / 4) * Step);
      }
      return words;
    }();
    bits = std::bit_cast<Bits>(scramble(std::bit_cast<Words>(steps) + Words(start), low_key));
  }
  const Bits top = bits >> (8 * sizeof(T) - 23);
  return P::from_bits((top << (Format<T>::fraction_bits - 23)) | P{1}.bits()) - 1;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
