// Numbers as text, and error messages about files.
#pragma once

#include <array>
#include <bit>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/core/error.hpp>
#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Shape = std::vector<std::int64_t>;

/// Whether all of `text` is a number of this type. If it is not, `number` stays as it was.
template <std::integral T>
bool parse_number(std::string_view text, T& number) {
  T parsed{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed);
  if (error != std::errc{} || end != text.data() + text.size()) return false;
  number = parsed;
  return true;
}

/// The same for reals, in any locale. It reads all that `spell_number` writes. A stream does the
/// work, since libc++ 19 has no `from_chars` for reals.
template <std::floating_point T>
bool parse_number(std::string_view text, T& number) {
  const bool negative = text.starts_with('-');
  const std::string_view magnitude = text.substr(negative ? 1 : 0);
  T parsed = 0;
  if (magnitude == "INFINITY" || magnitude == "inf" || magnitude == "nan") {
    // From bits, since clang warns of infinity() under -ffast-math.
    const std::uint32_t bits = magnitude == "nan" ? 0x7fc0'0000 : 0x7f80'0000;
    parsed = std::bit_cast<float>(bits);
  } else {
    // Streams differ in what they take beyond decimal numbers.
    if (magnitude.find_first_of(".0123456789") != 0 ||
        magnitude.find_first_not_of(".0123456789eE+-") != std::string_view::npos) {
      return false;
    }
    std::istringstream stream{std::string{magnitude}};
    stream.imbue(std::locale::classic());
    stream >> parsed;
    // libc++ reads a subnormal number correctly, but reports it as a failure.
    if (!stream.eof() || (stream.fail() && std::fpclassify(parsed) != FP_SUBNORMAL)) return false;
  }
  number = negative ? -parsed : parsed;
  return true;
}

/// Recovers the decimal that a float was probably written as: 0.2f, widened to 0.200000003, becomes
/// 0.2. The result rounds to the same float. A value that is not exactly a float is unchanged.
inline double as_written(double value) {
  const auto narrow = static_cast<float>(value);
  if (narrow != value) return value;
  std::array<char, 32> digits{};
  char* const begin = digits.data();
  const char* const end =
      std::to_chars(begin, begin + digits.size(), narrow, std::chars_format::scientific).ptr;
  double written = value;
  parse_number({begin, end}, written);
  return static_cast<float>(written) == narrow ? written : value;
}

inline std::string spell_constant(double value) { return spell_number(as_written(value)); }

/// One part of a message: text, a number or a shape.
struct Piece {
  Piece(std::string_view words) : text{words} {}
  Piece(const char* words) : text{words} {}
  Piece(const std::string& words) : text{words} {}
  Piece(std::integral auto number) : text{std::to_string(number)} {}
  Piece(double number) : text{spell_constant(number)} {}
  Piece(const Shape& shape) {
    for (const std::int64_t size : shape)
      text.append(text.empty() ? "" : ", ").append(std::to_string(size));
    text = '[' + text + ']';
  }

  std::string text;
};

inline std::string join(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) text += piece.text;
  return text;
}

[[noreturn]] inline void refuse(std::initializer_list<Piece> pieces) {
  raise(join(pieces).c_str());
}

/// A name from a file, cut short and free of control characters.
inline std::string printable(std::string_view name) {
  constexpr std::size_t longest = 300;
  std::string text{name.substr(0, longest)};
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') letter = '?';
  }
  return name.size() > longest ? text + "..." : text;
}

inline std::string quote(std::string_view name) { return join({"\"", printable(name), "\""}); }

/// While it lives, no floating-point exception traps. Afterwards the caller's traps and flags are
/// as they were. Checking a file means computing with whatever it holds, infinity and NaN included.
class FloatingPointGuard {
 public:
  FloatingPointGuard() { std::feholdexcept(&environment_); }
  FloatingPointGuard(const FloatingPointGuard&) = delete;
  FloatingPointGuard& operator=(const FloatingPointGuard&) = delete;
  ~FloatingPointGuard() { std::fesetenv(&environment_); }

 private:
  std::fenv_t environment_{};
};

/// Runs `work` under a `FloatingPointGuard`, and puts `subject` before the message of any `Error`
/// from it.
template <std::invocable Work>
auto concerning(std::string_view subject, const Work& work) {
  const FloatingPointGuard guard;
  try {
    return work();
  } catch (const Error& error) {
    refuse({subject, ": ", error.what()});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
