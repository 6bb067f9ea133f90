// Text that exists at compile time.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <typenet/simd/target.hpp>

namespace typenet {

/// A string literal as a template argument.
template <std::size_t N>
struct Literal {
  char text[N]{};

  constexpr Literal(const char (&literal)[N]) : Literal{std::string_view{literal, N - 1}} {}

  constexpr explicit Literal(std::string_view letters) {
    // Unless the last zero is written too, clang's errors may show the text as numbers.
    for (std::size_t i = 0; i < N; ++i) {
      text[i] = i + 1 < N ? letters[i] : '\0';
    }
  }

  [[nodiscard]] constexpr std::string_view view() const { return {text, N - 1}; }
};

}  // namespace typenet

namespace typenet::inline TYPENET_TARGET::detail {

// This is not constexpr, so calling it at compile time is an error whose message shows its name.
inline void a_name_may_have_at_most_127_characters() {}

/// A dotted path such as "blocks.0.weight".
class Name {
 public:
  constexpr Name() = default;
  constexpr Name(std::string_view text) { append(text); }
  constexpr Name(const char* text) { append(text); }

  constexpr explicit Name(std::size_t number) {
    std::size_t unit = 1;
    while (number / unit >= 10) {
      unit *= 10;
    }
    for (; unit > 0; unit /= 10) {
      text_[size_++] = static_cast<char>('0' + number / unit % 10);
    }
  }

  [[nodiscard]] constexpr std::string_view view() const { return {text_.data(), size_}; }
  [[nodiscard]] constexpr const char* c_str() const { return text_.data(); }

  /// Joins with a dot. An empty name adds no level.
  friend constexpr Name operator/(Name outer, const Name& inner) {
    if (outer.size_ > 0 && inner.size_ > 0) {
      outer.append(".");
    }
    outer.append(inner.view());
    return outer;
  }

 private:
  constexpr void append(std::string_view text) {
    if (size_ + text.size() >= text_.size()) {
      a_name_may_have_at_most_127_characters();
      return;
    }
    for (const char letter : text) {
      text_[size_++] = letter;
    }
  }

  std::array<char, 128> text_{};
  std::size_t size_ = 0;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
