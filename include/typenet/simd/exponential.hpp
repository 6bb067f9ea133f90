// exp and its family, within 4 ULP over the whole range. All of them pass NaN on.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <numbers>

#include <typenet/simd/pack.hpp>
#include <typenet/simd/polynomials.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// Horner's rule in x^2, on pairs of terms, which halves the chain of dependent operations.
template <AnyPack P, std::size_t N>
TYPENET_INLINE constexpr P polynomial(P x, std::array<typename P::Scalar, N> coefficients) {
  const P square = x * x;
  P sum = N % 2 == 1 ? coefficients[0] : fma(x, coefficients[0], coefficients[1]);
  TYPENET_UNROLL
  for (std::size_t i = 2 - N % 2; i < N; i += 2) {
    sum = fma(sum, square, fma(x, coefficients[i], coefficients[i + 1]));
  }
  return sum;
}

/// Rounds x * factor to the nearest integer, `value`. It does so by adding `offset`, which is so
/// large that the sum, `shifted`, has no bits left for a fraction. The offset also includes the
/// exponent bias, so the low bits of `shifted` are the exponent field of 2^(value + Shift).
template <AnyPack P, int Shift = 0>
struct Nearest {
  using F = FormatOf<P>;
  static constexpr auto whole = (F::fraction + 1) / 2 * 3 + F::bias;
  static constexpr auto offset = static_cast<typename P::Scalar>(whole) + Shift;

  P shifted;
  P value;

  TYPENET_INLINE constexpr Nearest(P x, P factor)
      : shifted{opaque(fma(x, factor, offset))}, value{opaque(shifted - offset)} {}

  /// 2^(value + Shift), which must be a normal number.
  [[nodiscard]] TYPENET_INLINE constexpr P power_of_two() const {
    return P::from_bits(shifted.bits() << F::fraction_bits);
  }
};

// Two numbers that add up to ln 2. The first has few significant bits, so that its product with an
// exponent is exact.
template <Real T>
inline constexpr auto ln2_parts = polynomials::choose<T>(
    std::array{0.693359375f, -2.12194440e-4f}, std::array{0x1.62e42feep-1, 0x1.a39ef35793c76p-33});

/// Splits e^x into 2^n * (1 + excess). Where 2^n might not be a normal number, the caller chooses a
/// `Shift` for which 2^(n + Shift) is, and scales the result back.
template <AnyPack P, int Shift = 0>
struct Exponential {
  using T = typename P::Scalar;

  Nearest<P, Shift> n;
  P excess;

  TYPENET_INLINE constexpr explicit Exponential(P x) : n{x, std::numbers::log2e}, excess{} {
    const P coarse = opaque(fma(n.value, -ln2_parts<T>[0], x));
    const P r = opaque(fma(n.value, -ln2_parts<T>[1], coarse));
    excess = opaque(fma(r * r, polynomial(r, polynomials::expm1<T>), r));
  }

  /// e^x * 2^Shift.
  [[nodiscard]] TYPENET_INLINE constexpr P shifted() const {
    return opaque(fma(excess, n.power_of_two(), n.power_of_two()));
  }
};

// For x above this, e^x overflows to infinity and e^-x rounds to zero.
template <Real T>
inline constexpr T exp_limit = polynomials::choose<T>(105.0f, 746.0);
// For x above this, 1 + e^-x rounds to 1.
template <Real T>
inline constexpr T exp_negligible = polynomials::choose<T>(20.0f, 40.0);

/// A quicker `exp`, which requires x <= 0.
template <AnyPack P>
TYPENET_INLINE constexpr P exp_of_negative(P x) {
  return opaque(Exponential<P, 64>{at_least(x, -exp_limit<typename P::Scalar>)}.shifted() *
                0x1p-64);
}

template <AnyPack P>
TYPENET_INLINE constexpr P exp(P x) {
  constexpr auto limit = exp_limit<typename P::Scalar>;
  const Exponential<P> e{at_most(at_least(x, -limit), limit)};
  // 2^n is applied as two factors, because on its own it may overflow or underflow.
  const Nearest<P> half{e.n.value, 0.5};
  const Nearest<P> rest{e.n.value - half.value, 1};
  return opaque(fma(e.excess, half.power_of_two(), half.power_of_two())) * rest.power_of_two();
}

template <AnyPack P>
TYPENET_INLINE constexpr P expm1(P x) {
  using T = typename P::Scalar;
  constexpr T overflow = polynomials::choose<T>(89.0f, 710.0);
  const Exponential<P, -1> e{at_most(at_least(x, -exp_negligible<T>), overflow)};
  const P power = e.n.power_of_two();
  const P half = opaque(fma(power, e.excess, opaque(power - 0.5)));
  return half + half;
}

/// expm1(min(x, 0)), which is quicker than `expm1` and never overflows.
template <AnyPack P>
TYPENET_INLINE constexpr P expm1_of_negative(P x) {
  const Exponential<P> e{at_most(at_least(x, -exp_negligible<typename P::Scalar>), 0)};
  return opaque(fma(e.n.power_of_two(), e.excess, opaque(e.n.power_of_two() - 1)));
}

/// Splits x into a + r, where a = n ln(2) / 2 and r is small. Then tanh(a) = (2^n - 1) / (2^n + 1),
/// a polynomial gives tanh(r), and the addition formula combines them with a single division.
template <AnyPack P>
TYPENET_INLINE constexpr P tanh(P x) {
  using T = typename P::Scalar;
  x = at_most(at_least(x, -exp_negligible<T> / 2), exp_negligible<T> / 2);
  const Nearest<P> n{x, 2 * std::numbers::log2e};
  const P r = fma(n.value, -std::numbers::ln2 / 2, x);
  const P square = r * r;
  const P t = opaque(fma(r * square, polynomial(square, polynomials::tanh<T>), r));
  const P below = opaque(n.power_of_two() - 1);
  const P above = opaque(n.power_of_two() + 1);
  return fma(above, t, below) / fma(below, t, above);
}

/// With -x = n ln(2) + r and c = r / tanh(r / 2), e^-x = 2^n (c + r) / (c - r). So the sigmoid is
/// (c - r) / (2^n (c + r) + (c - r)), which takes a single division. The numerator and denominator
/// are both scaled by 2^-64, so that the power of two cannot overflow.
template <AnyPack P>
TYPENET_INLINE constexpr P sigmoid(P x) {
  using T = typename P::Scalar;
  x = at_most(at_least(x, -exp_limit<T>), exp_negligible<T>);
  const Nearest<P, -64> n{x, -std::numbers::log2e};
  const P minus_r = opaque(fma(n.value, ln2_parts<T>[1], opaque(fma(n.value, ln2_parts<T>[0], x))));
  const P square = minus_r * minus_r;
  const P c = opaque(fma(square, polynomial(square, polynomials::coth<T>), 2));
  const P below = opaque(opaque(c + minus_r) * 0x1p-64);
  return below / opaque(fma(n.power_of_two(), opaque(c - minus_r), below));
}

template <AnyPack P>
TYPENET_INLINE constexpr P erf(P x) {
  using T = typename P::Scalar;
  const P size = at_most(abs(x), 6);
  const Exponential<P> erfc{-opaque(fma(size, polynomial(size, polynomials::erf<T>), size))};
  const P power = erfc.n.power_of_two();
  return flip_sign(fma(-power, erfc.excess, opaque(1 - power)), x);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
