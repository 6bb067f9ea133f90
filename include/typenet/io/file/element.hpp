// The types of number that files hold, and their conversion.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <typenet/io/file/message.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

static_assert(std::endian::native == std::endian::little, "both file formats are little-endian");

/// A type of number in a file. `brain_real` is bfloat16, `natural` is unsigned, and `opaque` is a
/// type whose size is known but whose values cannot be decoded.
struct Element {
  enum Kind { real, brain_real, integer, natural, opaque };

  std::string_view name;  // its name in safetensors
  int code;               // its code in ONNX, or 0 if the ONNX reader does not support it
  unsigned bits;
  Kind kind;

  bool is_real() const { return kind == real || kind == brain_real; }
};

inline constexpr auto elements = std::to_array<Element>({
    {"F32", 1, 32, Element::real},          {"F64", 11, 64, Element::real},
    {"F16", 10, 16, Element::real},         {"BF16", 16, 16, Element::brain_real},
    {"I64", 7, 64, Element::integer},       {"I32", 6, 32, Element::integer},
    {"I16", 5, 16, Element::integer},       {"I8", 3, 8, Element::integer},
    {"U64", 13, 64, Element::natural},      {"U32", 12, 32, Element::natural},
    {"U16", 4, 16, Element::natural},       {"U8", 2, 8, Element::natural},
    {"BOOL", 9, 8, Element::natural},       {"C64", 0, 64, Element::opaque},
    {"F8_E5M2", 0, 8, Element::opaque},     {"F8_E4M3", 0, 8, Element::opaque},
    {"F8_E5M2FNUZ", 0, 8, Element::opaque}, {"F8_E4M3FNUZ", 0, 8, Element::opaque},
    {"F8_E8M0", 0, 8, Element::opaque},     {"F6_E2M3", 0, 6, Element::opaque},
    {"F6_E3M2", 0, 6, Element::opaque},     {"F4", 0, 4, Element::opaque},
});
inline constexpr const Element& float32 = elements[0];
inline constexpr const Element& float64 = elements[1];
inline constexpr const Element& int64 = elements[4];
inline constexpr const Element& boolean_element = elements[12];

/// Rounds `value` to a float, unless `element` has 64 bits.
inline double rounded_to(const Element& element, double value) {
  return element.bits == 64 ? value : static_cast<float>(value);
}

/// The row of `table` with this value in that field, or null.
template <class Table, class Row, class Field, class Key>
const Row* find_row(const Table& table, Field Row::* field, const Key& key) {
  for (const Row& row : table) {
    if (row.*field == key) return &row;
  }
  return nullptr;
}

/// The number of values in a tensor. Refuses one so large that its bits could not be counted.
inline std::int64_t count_of(std::span<const std::int64_t> shape) {
  constexpr std::int64_t most = std::int64_t{1} << 53;
  std::int64_t count = std::ranges::find(shape, 0) == shape.end() ? 1 : 0;
  for (const std::int64_t size : shape) {
    if (size < 0 || (size > 0 && count > most / size)) refuse({"a shape is negative or too large"});
    count *= size;
  }
  return count;
}

using simd::is_finite;

/// Tests the bits, so that it works under -ffast-math too.
inline bool is_nan(double value) {
  return std::bit_cast<std::uint64_t>(value) << 1 > std::uint64_t{0x7ff} << 53;
}

template <std::floating_point T>
bool all_finite(const std::vector<T>& values) {
  const std::size_t packed = values.size() - values.size() % simd::Pack<T>::lanes;
  return simd::all_finite<simd::Pack<T>>(values.data(), packed) &&
         std::ranges::all_of(std::span{values}.subspan(packed), is_finite<T>);
}

struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const std::uint32_t magnitude = bits & 0x7fffU;
    const std::uint32_t bias = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
    const std::uint32_t wide =
        magnitude < 0x400 ? std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F)
                          : (magnitude << 13) + (bias << 23);
    return std::bit_cast<float>(wide | (bits & 0x8000U) << 16);
  }
};

struct BrainHalf {
  std::uint16_t bits;

  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

template <class Stored, class Via = Stored, class T>
void convert(std::string_view bytes, T* out) {
  for (std::size_t i = 0; i < bytes.size() / sizeof(Stored); ++i) {
    Stored stored;
    std::memcpy(&stored, bytes.data() + i * sizeof stored, sizeof stored);
    out[i] = static_cast<T>(static_cast<Via>(stored));  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <class Signed, class T>
void convert_integers(const Element& element, std::string_view bytes, T* out) {
  if (element.kind == Element::integer) return convert<Signed>(bytes, out);
  convert<std::make_unsigned_t<Signed>>(bytes, out);
}

/// Converts every value in `bytes`, which need not be aligned. `element` is not opaque.
template <class T>
void decode(const Element& element, std::string_view bytes, T* out) {
  if (element.kind == Element::brain_real) return convert<BrainHalf, float>(bytes, out);
  if (element.kind == Element::real) {
    if (element.bits == 16) return convert<Half, float>(bytes, out);
    return element.bits == 32 ? convert<float>(bytes, out) : convert<double>(bytes, out);
  }
  if (element.bits == 8) return convert_integers<std::int8_t>(element, bytes, out);
  if (element.bits == 16) return convert_integers<std::int16_t>(element, bytes, out);
  if (element.bits == 32) return convert_integers<std::int32_t>(element, bytes, out);
  convert_integers<std::int64_t>(element, bytes, out);
}

template <class Stored>
std::string bytes_as(std::span<const double> values) {
  std::string bytes(values.size() * sizeof(Stored), '\0');
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto stored = static_cast<Stored>(values[i]);
    std::memcpy(bytes.data() + i * sizeof stored, &stored, sizeof stored);
  }
  return bytes;
}

/// The bytes of `values` as `float32`, `float64` or `int64`.
inline std::string encode(const Element& element, std::span<const double> values) {
  if (!element.is_real()) return bytes_as<std::int64_t>(values);
  return element.bits == 32 ? bytes_as<float>(values) : bytes_as<double>(values);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
