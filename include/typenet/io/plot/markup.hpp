// Numbers and text as they are written in SVG, whatever the locale.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

/// Formats a coordinate, rounded to a tenth of a pixel.
inline std::string pixels(double value) { return spell_rounded(std::round(10 * value) / 10, 9); }

/// The length in bytes of the first character of `text`, or 0 if it is invalid UTF-8, a control
/// character below the space, or otherwise forbidden in XML.
inline std::size_t character_size(std::string_view text) {
  const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const auto size = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (size == 0) return byte(0) >= ' ' ? 1 : 0;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  unsigned code = byte(0) & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (byte(i) >> 6 != 2) return 0;
    code = code << 6 | (byte(i) & 0x3FU);
  }
  const unsigned least = std::array{0x80U, 0x800U, 0x10000U}[size - 2];
  const bool reserved = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF;
  return code >= least && code <= 0x10FFFF && !reserved ? size : 0;
}

/// Any bytes as XML text. What XML cannot hold becomes a space.
inline std::string escape(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    const std::string_view letter = size == 0 ? " " : text.substr(0, size);
    result += letter == "<" ? "&lt;" : letter == ">" ? "&gt;" : letter == "&" ? "&amp;" : letter;
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

/// Estimates the width of `text` in pixels. It allows for wide fonts, since the viewer picks one.
inline double text_width(std::string_view text, double font_size) {
  const auto begins_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return 0.6 * font_size *
         static_cast<double>(std::count_if(text.begin(), text.end(), begins_character));
}

/// Text whose baseline is at (x, y).
inline std::string text_at(double x, double y, std::string_view text, std::string_view attributes) {
  if (text.empty()) return {};
  return "<text x='" + pixels(x) + "' y='" + pixels(y) + "' " + std::string{attributes} + '>' +
         escape(text) + "</text>\n";
}

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
