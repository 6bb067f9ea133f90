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

/// The integer nearest to x * factor. Adding `offset` pushes the fraction out of the number, and
/// leaves in its low bits the exponent field of 2^(value + Shift).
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

// ln 2 in two parts. The first is short, so that its product with an exponent is exact.
template <Real T>
inline constexpr auto ln2_parts = polynomials::choose<T>(
    std::array{0.693359375f, -2.12194440e-4f}, std::array{0x1.62e42feep-1, 0x1.a39ef35793c76p-33});

/// e^x = 2^n * (1 + excess). `Shift` moves the power into range where it would leave it.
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

// Past this, e^x is infinite and e^-x is zero.
template <Real T>
inline constexpr T exp_limit = polynomials::choose<T>(105.0f, 746.0);
// Past this, e^-x is lost beside 1.
template <Real T>
inline constexpr T exp_negligible = polynomials::choose<T>(20.0f, 40.0);

/// `exp` for x <= 0, which is quicker.
template <AnyPack P>
TYPENET_INLINE constexpr P exp_of_negative(P x) {
  return opaque(Exponential<P, 64>{at_least(x, -exp_limit<typename P::Scalar>)}.shifted() *
                0x1p-64);
}

template <AnyPack P>
TYPENET_INLINE constexpr P exp(P x) {
  constexpr auto limit = exp_limit<typename P::Scalar>;
  const Exponential<P> e{at_most(at_least(x, -limit), limit)};
  // In two factors, as the power alone may be out of range at either end.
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

/// With x = n ln(2) / 2 + r, tanh of the first term is (2^n - 1) / (2^n + 1), and the addition
/// formula gives the rest in one division.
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

/// With -x = n ln(2) + r and c = r / tanh(r / 2), e^-x = 2^n (c + r) / (c - r), which shares the
/// one division. Both of its sides are scaled down, to keep the power in range.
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
