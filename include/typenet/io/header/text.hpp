// Names, text and numbers on their way into C++ source.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <typenet/io/file/message.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// The keywords of C++20, and the global names that every program with typenet has.
inline constexpr std::string_view taken_names =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq boost main std typenet xsimd ";

inline void expect_identifier(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_';
  };
  if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, is_allowed)) {
    refuse({"the name ", quote(name),
            " is not an identifier: a letter, then letters, digits and underscores"});
  }
  if (name.find("__") != name.npos || taken_names.find(join({" ", name, " "})) != name.npos) {
    refuse({"the name ", quote(name), " is a keyword, or is reserved"});
  }
}

/// An #include has no escapes, so a path that needs any is refused.
inline std::string include_line(std::string_view path) {
  const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (std::ranges::any_of(path, is_special)) refuse({quote(path), " cannot stand in an #include"});
  return join({"#include \"", path, "\"\n"});
}

/// Escapes '?' and non-ASCII bytes in a network's description, so that neither trigraphs nor the
/// compiler's character set can change the layer names in it.
inline std::string portable(std::string_view description) {
  return escaped(description, [](unsigned char code) { return code > '~' || code == '?'; });
}

/// Appends `value` as a hexadecimal literal. It works on the bits, because floating-point
/// arithmetic may treat a subnormal number as zero.
template <std::floating_point T>
void append_literal(std::string& text, T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  constexpr Bits one = Bits{1} << fraction_bits;

  const auto bits = std::bit_cast<Bits>(value);
  if (bits == 0) return text.push_back('0');
  const auto exponent = static_cast<int>(bits << 1 >> 1 >> fraction_bits);
  const Bits significand = bits % one + (exponent == 0 ? 0 : one);
  std::array<char, 16> digits{};
  text.append(std::countl_one(bits) > 0 ? "-0x" : "0x")
      .append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), significand, 16).ptr)
      .append("p")
      .append(std::to_string(std::max(exponent, 1) - bias - fraction_bits))
      .append(sizeof(T) == 4 ? "f" : "");
}

/// Formats the values as a braced list, eight to a line.
template <std::floating_point T>
std::string braced_list(std::span<const T> values) {
  std::string text = "{";
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += i % 8 == 0 ? "\n" : "";
    append_literal(text, values[i]);
    text += ',';
  }
  return text + "\n}";
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
