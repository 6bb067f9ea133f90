// The ways in which a model can store the numbers of its matrices.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Use this as a model's number type to store its matrices in 16 bits. It still computes in float.
struct BFloat16 {};

namespace detail {

/// The bits of the nearest bfloat16, which is the upper half of a float. A tie rounds to even.
constexpr std::uint32_t to_bfloat16(double value) {
  const auto single = static_cast<float>(value);
  const auto bits = std::bit_cast<std::uint32_t>(single);
  if ((bits & 0x7fffffff) > 0x7f800000) {
    return 0x7fc0;
  }
  // Rounding to a float may have moved the value onto a tie. If so, the original value decides.
  const auto kept = static_cast<double>(single);
  const bool up_at_tie = value == kept ? (bits >> 16) % 2 == 1 : (value > kept) == (value > 0);
  return (bits + 0x7fff + (up_at_tie ? 1 : 0)) >> 16;
}

/// A model's array is made of *words*, which are its floats or doubles. In the native format a word
/// is one number. In a narrower one it holds the numbers of several neighbouring rows of a matrix's
/// panel, so that one load serves them all. A format can be a template argument.
struct NumberFormat {
  enum Kind : std::uint8_t { native, bfloat16 };

  Kind kind = native;

  [[nodiscard]] constexpr bool is_native() const { return kind == native; }
  [[nodiscard]] constexpr std::size_t rows_per_word() const { return is_native() ? 1 : 2; }

  /// The row of words that holds this row of numbers.
  [[nodiscard]] constexpr std::size_t word_row(std::size_t row) const {
    return row >> (is_native() ? 0 : 1);
  }

  /// Unpacks the numbers of matrix row `row` from the words that hold them.
  template <simd::AnyPack P>
  [[nodiscard]] TYPENET_INLINE constexpr P extract(P words, std::size_t row) const {
    if constexpr (std::same_as<typename P::Scalar, float>) {
      if (kind == bfloat16) {
        return P::from_bits(row % 2 == 0 ? words.bits() << 16
                                         : words.bits() & typename P::Bits(0xffff0000U));
      }
    }
    return words;
  }

  template <simd::Real T>
  [[nodiscard]] constexpr T extract(T word, std::size_t row) const {
    return extract(simd::Pack<T, 1>{word}, row).value;
  }

  /// Rounds `value` to this format, and stores it in the part of `word` that belongs to row `row`.
  template <simd::Real T>
  constexpr void insert(T& word, std::size_t row, simd::Arithmetic auto value) const {
    if constexpr (std::same_as<T, float>) {
      if (kind == bfloat16) {
        const auto bits = std::bit_cast<std::uint32_t>(word);
        const std::uint32_t rounded = to_bfloat16(static_cast<double>(value));
        word = std::bit_cast<float>(row % 2 == 0 ? (bits & 0xffff0000U) | rounded
                                                 : (bits & 0xffffU) | rounded << 16);
        return;
      }
    }
    word = static_cast<T>(value);
  }

  /// Whether a finite value would round to infinity, in a model whose words are `T`.
  template <simd::Real T>
  [[nodiscard]] constexpr bool overflows(double value) const {
    // Half way from the largest finite number to the next power of two.
    const double limit = kind == bfloat16 ? 0x1.ffp127 : 0x1.ffffffp127;
    return std::same_as<T, float> && (value >= limit || value <= -limit);
  }

  template <simd::Real T>
  [[nodiscard]] constexpr const char* name() const {
    return kind == bfloat16 ? "BFloat16" : std::same_as<T, float> ? "float" : "double";
  }
};

/// The format of the matrices in a model of this number type.
template <class Stored>
inline constexpr NumberFormat format_of{std::same_as<Stored, BFloat16> ? NumberFormat::bfloat16
                                                                       : NumberFormat::native};

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
