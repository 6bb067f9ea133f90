// Numbers as text, and error messages about files.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/core/error.hpp>
#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Shape = std::vector<std::int64_t>;

/// A number as its author wrote it: 0.2f, widened to 0.200000003, is "0.2".
inline std::string spell_constant(double value) {
  std::array<char, 32> digits{};
  if (const auto narrow = static_cast<float>(value); narrow == value) {
    std::from_chars(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), narrow).ptr, value);
  }
  return spell_number(value);
}

/// Whether all of `text` is a number of this type.
template <class T>
bool parse_number(std::string_view text, T& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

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

/// A name from a file in quotes, cut short and free of control characters.
inline std::string quote(std::string_view name) {
  constexpr std::size_t longest = 300;
  std::string text{name.substr(0, longest)};
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') letter = '?';
  }
  return join({"\"", text, name.size() > longest ? "...\"" : "\""});
}

/// Runs `work`, and puts `subject` before the message of any `Error` from it.
template <std::invocable Work>
auto concerning(std::string_view subject, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    refuse({subject, ": ", error.what()});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
