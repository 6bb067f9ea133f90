// log and its family, within 4 ULP over the whole range. All of them pass NaN on.
#pragma once

#include <bit>
#include <limits>
#include <numbers>

#include <typenet/simd/exponential.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// log(1 + f) - f, for 1 + f between 1/2 and 2.
template <AnyPack P>
TYPENET_INLINE constexpr P log1p_excess(P f) {
  const P s = f / (f + 2);
  const P square = s * s;
  // log(1 + f) = 2s + s^3 P(s^2), and 2s = f - sf. So f can be subtracted with no rounding error.
  return opaque(s * fma(square, polynomial(square, polynomials::log<typename P::Scalar>), -f));
}

/// log(2^n * (1 + f)).
template <AnyPack P>
TYPENET_INLINE constexpr P log_of_parts(P n, P f) {
  constexpr auto ln2 = ln2_parts<typename P::Scalar>;
  return fma(n, ln2[0], opaque(f + opaque(fma(n, ln2[1], log1p_excess(f)))));
}

/// Splits a positive normal number into 2^exponent * mantissa, with the mantissa nearest to 1.
template <AnyPack P>
struct Split {
  P exponent;
  P mantissa;

  TYPENET_INLINE constexpr explicit Split(P x) : exponent{}, mantissa{} {
    using T = typename P::Scalar;
    using F = Format<T>;
    using Bits = typename P::Bits;
    constexpr auto root_half = std::bit_cast<typename F::Word>(std::numbers::sqrt2_v<T> / 2);
    constexpr auto whole = static_cast<T>(F::fraction + 1);
    const Bits bits = x.bits() + Bits((F::bias << F::fraction_bits) - root_half);
    const P shifted = P::from_bits((bits >> F::fraction_bits) | P{whole}.bits());
    exponent = opaque(shifted - (whole + static_cast<T>(F::bias)));
    mantissa = P::from_bits((bits & Bits(F::fraction)) + Bits(root_half));
  }
};

/// Returns `result` where x is positive and finite. Other lanes get the special values of log(x):
/// -infinity for zero, NaN for a negative x or a NaN, and infinity for infinity.
template <AnyPack P>
TYPENET_INLINE constexpr P with_log_limits(P x, P result) {
  using T = typename P::Scalar;
  const P outside = select(x == 0, -Format<T>::infinity, P{Format<T>::nan});
  return select(x <= 0, outside, select(x <= std::numeric_limits<T>::max(), result, x));
}

template <AnyPack P>
TYPENET_INLINE constexpr P log(P x) {
  const auto subnormal = x < std::numeric_limits<typename P::Scalar>::min();
  const Split<P> parts{x * select(subnormal, 0x1p64, P{1})};
  const P n = parts.exponent - select(subnormal, 64, P{0});
  return with_log_limits(x, log_of_parts(n, opaque(parts.mantissa - 1)));
}

template <AnyPack P>
TYPENET_INLINE constexpr P log1p(P x) {
  const P sum = opaque(x + 1);
  const Split<P> parts{sum};
  // For x near zero, x + 1 has rounded away the low bits of x, so x itself is used.
  const P f = select(parts.exponent == 0, x, opaque(parts.mantissa - 1));
  return with_log_limits(sum, log_of_parts(parts.exponent, f));
}

template <AnyPack P>
TYPENET_INLINE constexpr P softplus(P x) {
  const P power = exp_of_negative(-abs(x));
  return at_least(x, 0) + opaque(power + log1p_excess(power));
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
