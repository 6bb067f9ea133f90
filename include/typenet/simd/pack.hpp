// The pack: some lanes of float or double. All arithmetic in the library is written on it.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

#include <typenet/simd/scalar.hpp>
#include <typenet/simd/vector.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// The result of comparing packs.
template <Real T, std::size_t Lanes>
struct Mask {
  typename Register<T, Lanes>::Mask value;

  TYPENET_INLINE friend constexpr Mask operator&&(Mask a, Mask b) { return {a.value && b.value}; }
  TYPENET_INLINE friend constexpr Mask operator||(Mask a, Mask b) { return {a.value || b.value}; }
  TYPENET_INLINE friend constexpr Mask operator!(Mask a) { return {!a.value}; }
  TYPENET_INLINE friend constexpr bool any(Mask a) { return Register<T, Lanes>::any(a.value); }
  /// The mask as an integer, in which bit i is set if lane i is true.
  TYPENET_INLINE friend std::uint64_t lane_bits(Mask a) {
    return static_cast<std::uint64_t>(Register<T, Lanes>::lane_bits(a.value));
  }
};

/// A number converts to a pack that holds it in every lane.
template <Real T, std::size_t Lanes = native_lanes<T>>
struct Pack {
  using Scalar = T;
  using Primitives = Register<T, Lanes>;
  using Value = typename Primitives::Value;
  using Bits = typename Primitives::Bits;
  using Test = Mask<T, Lanes>;
  static constexpr std::size_t lanes = Lanes;

  Value value;

  Pack() = default;
  TYPENET_INLINE constexpr Pack(Arithmetic auto number) : value(static_cast<T>(number)) {}
  TYPENET_INLINE constexpr Pack(Value whole)
    requires(Lanes > 1)
      : value(whole) {}

  /// Loads and stores need no alignment.
  TYPENET_INLINE static constexpr Pack load(const T* from) { return Primitives::load(from); }
  TYPENET_INLINE constexpr void store(T* to) const { Primitives::store(to, value); }

  /// Reads only `Count` values. The other lanes are zero.
  template <std::size_t Count>
  TYPENET_INLINE static constexpr Pack load_first(const T* from) {
    if constexpr (Count == Lanes) {
      return load(from);
    } else if constexpr (requires { Primitives::load_masked(from, 1); }) {
      return Primitives::load_masked(from, (1U << Count) - 1);
    } else {
      return [from]<std::size_t... I>(std::index_sequence<I...>) {
        return Value{decltype(Value::data){from[I]...}};
      }(std::make_index_sequence<Count>{});
    }
  }

  TYPENET_INLINE static constexpr Pack from_bits(Bits bits) { return std::bit_cast<Value>(bits); }
  [[nodiscard]] TYPENET_INLINE constexpr Bits bits() const { return std::bit_cast<Bits>(value); }

  [[nodiscard]] TYPENET_INLINE constexpr std::array<T, Lanes> array() const {
    std::array<T, Lanes> values;
    store(values.data());
    return values;
  }

  /// Lane i holds i.
  TYPENET_INLINE static constexpr Pack indices() {
    constexpr std::array<T, 16> all{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(all.data());
  }

  /// A mask that is true in the first `count` lanes.
  TYPENET_INLINE static constexpr Test first(std::size_t count) {
    return indices() < static_cast<int>(count);
  }

  TYPENET_INLINE friend constexpr Pack operator-(Pack a) { return -a.value; }
  TYPENET_INLINE friend constexpr Pack operator+(Pack a, Pack b) { return a.value + b.value; }
  TYPENET_INLINE friend constexpr Pack operator-(Pack a, Pack b) { return a.value - b.value; }
  TYPENET_INLINE friend constexpr Pack operator*(Pack a, Pack b) { return a.value * b.value; }
  TYPENET_INLINE friend constexpr Pack operator/(Pack a, Pack b) {
    return Primitives::divide(a.value, b.value);
  }

  TYPENET_INLINE friend constexpr Test operator<(Pack a, Pack b) { return {a.value < b.value}; }
  TYPENET_INLINE friend constexpr Test operator<=(Pack a, Pack b) { return {a.value <= b.value}; }
  TYPENET_INLINE friend constexpr Test operator>(Pack a, Pack b) { return b < a; }
  TYPENET_INLINE friend constexpr Test operator>=(Pack a, Pack b) { return b <= a; }
  TYPENET_INLINE friend constexpr Test operator==(Pack a, Pack b) { return {a.value == b.value}; }
  TYPENET_INLINE friend constexpr Test operator!=(Pack a, Pack b) { return !(a == b); }

  TYPENET_INLINE friend constexpr Pack select(Test test, Pack a, Pack b) {
    return Primitives::select(test.value, a.value, b.value);
  }
  /// a * b + c, rounded once where the target can.
  TYPENET_INLINE friend constexpr Pack fma(Pack a, Pack b, Pack c) {
    return Primitives::fma(a.value, b.value, c.value);
  }
  /// These two are max(a, low) and min(a, high). Both return `a` if either argument is NaN.
  TYPENET_INLINE friend constexpr Pack at_least(Pack a, Pack low) {
    return Primitives::at_least(a.value, low.value);
  }
  TYPENET_INLINE friend constexpr Pack at_most(Pack a, Pack high) {
    return Primitives::at_most(a.value, high.value);
  }
  TYPENET_INLINE friend constexpr Pack square(Pack a) { return a * a; }
  TYPENET_INLINE friend constexpr Pack sqrt(Pack a) { return Primitives::sqrt(a.value); }
  /// Returns `a` unchanged, but hides its origin, so that -ffast-math cannot regroup across it.
  TYPENET_INLINE friend constexpr Pack opaque(Pack a) { return Primitives::opaque(a.value); }
};

template <class P>
concept AnyPack = std::same_as<P, Pack<typename P::Scalar, P::lanes>>;

/// Returns `pointer` unchanged, but hides its origin. Values that are read through it are then
/// loaded from memory, even if the optimiser has them in registers.
template <class T>
TYPENET_INLINE T* untraced(T* pointer) {
  TYPENET_UNTRACED(pointer);
  return pointer;
}

/// The fields of an IEEE 754 number.
template <Real T>
struct Format {
  using Word = typename Pack<T, 1>::Bits;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr Word bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Word sign = Word{1} << (8 * sizeof(T) - 1);
  static constexpr Word fraction = (Word{1} << fraction_bits) - 1;
  static constexpr Word exponent = ~(sign | fraction);
  static constexpr T infinity = std::bit_cast<T>(exponent);
  static constexpr T nan = std::bit_cast<T>(exponent | (fraction + 1) / 2);
};

template <AnyPack P>
using FormatOf = Format<typename P::Scalar>;

template <AnyPack P>
TYPENET_INLINE constexpr P abs(P a) {
  return P::from_bits(a.bits() & typename P::Bits(~FormatOf<P>::sign));
}

/// `a`, negated where the sign bit of `b` is set.
template <AnyPack P>
TYPENET_INLINE constexpr P flip_sign(P a, P b) {
  return P::from_bits(a.bits() ^ (b.bits() & typename P::Bits(FormatOf<P>::sign)));
}

/// Whether |change(v)| < 2^Exponent for each of the `count` values. A NaN makes it false. `count`
/// must be a whole number of packs. The test reads the bits, so it works under -ffast-math and
/// raises no floating-point exception.
template <AnyPack P, int Exponent, class Change = std::identity>
TYPENET_INLINE constexpr bool all_below(const typename P::Scalar* values, std::size_t count,
                                        Change change = {}) {
  using Bits = typename P::Bits;
  using F = FormatOf<P>;
  // Adding this to an exponent field that is too large carries into the sign.
  constexpr typename F::Word headroom = F::sign - ((F::bias + Exponent) << F::fraction_bits);
  Bits carries(typename F::Word{0});
  TYPENET_UNROLL_BY(4)
  for (std::size_t i = 0; i < count; i += P::lanes) {
    const Bits exponent = change(opaque(P::load(values + i))).bits() & Bits(F::exponent);
    carries = carries | (exponent + Bits(headroom));
  }
  return !any(flip_sign(P{1}, P::from_bits(carries)) < 0);
}

template <AnyPack P, class Change = std::identity>
TYPENET_INLINE constexpr bool all_finite(const typename P::Scalar* values, std::size_t count,
                                         Change change = {}) {
  return all_below<P, std::numeric_limits<typename P::Scalar>::max_exponent>(values, count, change);
}

template <Real T>
constexpr bool is_finite(T value) {
  return all_finite<Pack<T, 1>>(&value, 1);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
