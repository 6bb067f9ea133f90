// exp and its family, within 4 ULP over the whole range. All of them pass NaN on.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <numbers>

#include <typenet/simd/pack.hpp>
#include <typenet/simd/polynomials.hpp>

namespace typenet::inline TYPENET_TARGET::simd {

template <AnyPack P, std::size_t N>
TYPENET_INLINE constexpr P horner(P x, std::array<typename P::Scalar, N> coefficients) {
  P sum = coefficients[0];
  TYPENET_UNROLL
  for (std::size_t i = 1; i < N; ++i) {
    sum = fma(sum, x, coefficients[i]);
  }
  return sum;
}

/// The integer nearest to x * factor. Adding `offset` pushes the fraction out of the number and
/// leaves the integer, with an exponent's bias, in the low bits.
template <AnyPack P>
struct Nearest {
  using F = FormatOf<P>;
  static constexpr auto offset =
      static_cast<typename P::Scalar>((F::fraction + 1) / 2 * 3 + F::bias);

  P shifted;
  P value;

  TYPENET_INLINE constexpr Nearest(P x, P factor)
      : shifted{opaque(fma(x, factor, offset))}, value{opaque(shifted - offset)} {}

  /// 2^value, for a normal result.
  [[nodiscard]] TYPENET_INLINE constexpr P power_of_two() const {
    return P::from_bits(shifted.bits() << F::fraction_bits);
  }
};

// ln 2 in two parts. The first is short, so that its product with an exponent is exact.
template <Real T>
inline constexpr auto ln2_parts = polynomials::choose<T>(
    std::array{0.693359375f, -2.12194440e-4f}, std::array{0x1.62e42feep-1, 0x1.a39ef35793c76p-33});

/// e^x = 2^n * (1 + excess).
template <AnyPack P>
struct Exponential {
  using T = typename P::Scalar;

  Nearest<P> n;
  P excess;

  TYPENET_INLINE constexpr explicit Exponential(P x) : n{x, std::numbers::log2e}, excess{} {
    const P coarse = opaque(fma(n.value, -ln2_parts<T>[0], x));
    const P r = opaque(fma(n.value, -ln2_parts<T>[1], coarse));
    excess = opaque(fma(r * r, horner(r, polynomials::expm1<T>), r));
  }

  /// a * 2^n, where the power alone may be out of range.
  [[nodiscard]] TYPENET_INLINE constexpr P scale(P a) const {
    if constexpr (requires { P::Primitives::scale(a.value, n.value.value); }) {
      return P::Primitives::scale(a.value, n.value.value);
    } else {
      const Nearest<P> half{n.value, 0.5};
      return opaque(a * half.power_of_two()) * Nearest<P>{n.value - half.value, 1}.power_of_two();
    }
  }
};

// Past this, e^x is infinite and e^-x is zero.
template <Real T>
inline constexpr T exp_limit = polynomials::choose<T>(105.0f, 746.0);
// Past this, e^-x is lost beside 1.
template <Real T>
inline constexpr T exp_negligible = polynomials::choose<T>(20.0f, 40.0);

template <AnyPack P>
TYPENET_INLINE constexpr P exp_of_negative(P x) {
  const Exponential<P> e{at_least(x, -exp_limit<typename P::Scalar>)};
  return e.scale(e.excess + 1);
}

template <AnyPack P>
TYPENET_INLINE constexpr P exp(P x) {
  return exp_of_negative(at_most(x, exp_limit<typename P::Scalar>));
}

template <AnyPack P>
TYPENET_INLINE constexpr P expm1(P x) {
  using T = typename P::Scalar;
  // Half of the power is in range even where the power itself is not.
  constexpr T overflow = polynomials::choose<T>(89.0f, 710.0);
  const Exponential<P> e{at_most(at_least(x, -exp_negligible<T>), overflow)};
  const P half = P::from_bits((e.n.shifted - 1).bits() << Format<T>::fraction_bits);
  const P result = opaque(fma(half, e.excess, opaque(half - 0.5)));
  // Halving would cost the least numbers their last bit.
  return select(e.n.value == 0, e.excess, result + result);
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
  const P t = opaque(fma(r * square, horner(square, polynomials::tanh<T>), r));
  const P below = opaque(n.power_of_two() - 1);
  const P above = opaque(n.power_of_two() + 1);
  return fma(above, t, below) / fma(below, t, above);
}

template <AnyPack P>
TYPENET_INLINE constexpr P sigmoid(P x) {
  const P small = exp_of_negative(-abs(x));
  return select(x < 0, small, 1) / (small + 1);
}

template <AnyPack P>
TYPENET_INLINE constexpr P erf(P x) {
  using T = typename P::Scalar;
  const P size = at_most(abs(x), 6);
  const P square = size * size;
  const P near = fma(size, horner(square, polynomials::erf<T>), size);
  const P far = fma(-exp_of_negative(-square), horner(size - 1, polynomials::erfc<T>), 1);
  return flip_sign(select(size < 1, near, at_most(far, 1)), x);
}

}  // namespace typenet::inline TYPENET_TARGET::simd
