// sin and cos, within 4 ULP over the whole range.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include <typenet/simd/exponential.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

// Four numbers that add up to pi / 2. The first three have few significant bits, so that
// multiplying them by a count of quarter turns is exact.
template <Real T>
inline constexpr auto half_pi_parts = polynomials::choose<T>(
    std::array{0x1.922p+0f, -0x1.2afp-18f, 0x1.0b48p-34f, -0x1.ee59dap-50f},
    std::array{0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104});

// Those products are exact for angles up to this size. To reduce a larger angle takes hundreds of
// bits of pi.
template <Real T>
inline constexpr T largest_quick_angle = polynomials::choose<T>(1500.0f, 1.5e6);

template <bool Cosine, AnyPack P>
TYPENET_INLINE constexpr P quick_sine(P x) {
  using T = typename P::Scalar;
  const Nearest<P> n{x, 2 * std::numbers::inv_pi};
  P r = x;
  TYPENET_UNROLL
  for (const T part : half_pi_parts<T>) {
    r = opaque(fma(n.value, -part, r));
  }
  const P square = r * r;
  const P sine = fma(r * square, polynomial(square, polynomials::sin<T>), r);
  const P cosine = fma(square, polynomial(square, polynomials::cos<T>), 1);

  // The low bits of `n.shifted` hold n plus the exponent bias, which is 3 modulo 4. Adding 1
  // therefore leaves the quadrant in the two lowest bits. The cosine is one quadrant further on.
  const auto quadrant = (n.shifted + (Cosine ? 2 : 1)).bits();
  constexpr int sign_bit = 8 * sizeof(T) - 1;
  const auto odd = flip_sign(P{1}, opaque(P::from_bits(quadrant << sign_bit))) < 0;
  return flip_sign(select(odd, cosine, sine), P::from_bits(quadrant << (sign_bit - 1)));
}

/// Computes the `large` lanes with the standard library, and the others with `quick_sine`. The
/// large lanes are zeroed before that call, since they could overflow in it.
template <bool Cosine, AnyPack P>
TYPENET_COLD P sine_of_large(P x, typename P::Test large) {
  const auto angles = x.array();
  auto results = quick_sine<Cosine>(opaque(select(large, 0, x))).array();
  for (std::size_t i = 0; i < P::lanes; ++i) {
    if (std::abs(angles[i]) > largest_quick_angle<typename P::Scalar>) {
      results[i] = Cosine ? std::cos(angles[i]) : std::sin(angles[i]);
    }
  }
  return P::load(results.data());
}

template <bool Cosine, AnyPack P>
TYPENET_INLINE constexpr P sine(P x) {
  const auto large = abs(x) > largest_quick_angle<typename P::Scalar>;
  return any(large) ? sine_of_large<Cosine>(x, large) : quick_sine<Cosine>(x);
}

template <AnyPack P>
TYPENET_INLINE constexpr P sin(P x) {
  return sine<false>(x);
}

template <AnyPack P>
TYPENET_INLINE constexpr P cos(P x) {
  return sine<true>(x);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
