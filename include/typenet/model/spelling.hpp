// How numbers, templates and expressions are spelled in a network's description. Files store that
// text, so a change here changes their format.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The shortest literal that gives this value back, such as "0.2", "-1" or "1e-5".
inline std::string spell_number(double value) {
  std::array<char, 32> digits{};
  char* const begin = digits.data();
  std::string text{
      begin, std::to_chars(begin, begin + digits.size(), value, std::chars_format::general).ptr};
  if (text.ends_with("inf")) return text.replace(text.size() - 3, 3, "INFINITY");
  if (const auto exponent = text.find("e-0"); exponent != std::string::npos) {
    text.erase(exponent + 2, 1);
  }
  return text;
}

/// To this many significant digits, as printf's %g gives it, whatever the locale.
inline std::string spell_rounded(double value, int digits) {
  std::array<char, 32> text{};
  char* const begin = text.data();
  return {begin,
          std::to_chars(begin, begin + text.size(), value, std::chars_format::general, digits).ptr};
}

/// `text` with an octal escape for each byte that is `special`.
std::string escaped(std::string_view text, std::predicate<unsigned char> auto special) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const auto digit = [code](int shift) { return static_cast<char>('0' + (code >> shift) % 8); };
    result += special(code) ? std::string{'\\', digit(6), digit(3), digit(0)} : std::string{letter};
  }
  return result;
}

/// Undoes `escaped`. Any other backslash stays.
inline std::string unescaped(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* const digits = text.data() + i + 1;
    unsigned char code = 0;
    const bool escape = text[i] == '\\' && i + 3 < text.size() &&
                        std::from_chars(digits, digits + 3, code, 8).ptr == digits + 3;
    result += escape ? static_cast<char>(code) : text[i];
    i += escape ? 3 : 0;
  }
  return result;
}

/// A string literal. Its only quotes are the outer two.
inline std::string spell_text(std::string_view text) {
  const auto special = [](unsigned char code) { return code < ' ' || code == '"' || code == '\\'; };
  return std::string{'"'}.append(escaped(text, special)).append("\"");
}

/// "a, b, c"
inline std::string spell_list(std::span<const std::string> items) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : ", ").append(item);
  return text;
}

/// "Name<a, b>"
inline std::string spell_template(std::string_view name, std::span<const std::string> arguments) {
  return std::string{name}.append("<").append(spell_list(arguments)).append(">");
}

/// A layer, or one of its settings, as a tree. `describe` prints it, and files are checked against
/// it.
struct Description {
  std::string name;
  bool is_template = false;
  std::vector<Description> arguments{};

  [[nodiscard]] std::vector<std::string> spelled_arguments() const {
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (const Description& argument : arguments) texts.push_back(argument.text());
    return texts;
  }

  [[nodiscard]] std::string text() const {
    return is_template ? spell_template(name, spelled_arguments()) : name;
  }
};

/// An expression from `spell_call` without its outermost parentheses.
inline std::string bare(const std::string& expression) {
  return expression.starts_with('(') ? expression.substr(1, expression.size() - 2) : expression;
}

/// "name(a, b)" for a function; "(a + b)" or "(-a)" for an operator.
inline std::string spell_call(std::string_view name, std::span<std::string> operands) {
  if (name.front() < 'a') {
    std::string text = "(";
    if (operands.size() == 2)
      return text + operands[0] + ' ' + std::string{name} + ' ' + operands[1] + ')';
    return text.append(name).append(operands[0]).append(")");
  }
  for (std::string& operand : operands) operand = bare(operand);
  return std::string{name}.append("(").append(spell_list(operands)).append(")");
}

/// An expression as a template argument. Parentheses keep a comparison from ending the argument
/// list.
inline std::string activation_argument(const std::string& expression) {
  return expression.find_first_of("<>") == std::string::npos ? bare(expression) : expression;
}

}  // namespace typenet::inline TYPENET_TARGET::detail
