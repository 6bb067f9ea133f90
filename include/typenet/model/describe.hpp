// A network, or one layer, as C++ source.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/layer/all.hpp>
#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Such as "Seq<Linear<8, 64>, Tanh>"; the same on every compiler and target. A struct that derives
/// from a layer, and has no `forward` of its own, is described as that layer; and so a user's
/// activation by its expression. A user's own layer is "user::" and then its static
/// `description()`, or else its name.
template <detail::AnyLayer L>
std::string describe();

namespace detail {

/// The name of a class, without its scope and template arguments, which compilers spell
/// differently.
template <class T>
std::string class_name() {
  const std::string_view signature = TYPENET_SIGNATURE;
  std::string name;
  int depth = 0;
  for (const char letter : signature.substr(signature.find("T = ") + 4)) {
    if (depth == 0 && (letter == ';' || letter == ']')) break;
    depth += letter == '<' ? 1 : 0;
    if (depth == 0) name += letter;
    depth -= letter == '>' ? 1 : 0;
  }
  return name.substr(name.rfind(':') + 1);
}

template <class E>
std::string spell_expression(const E& e) {
  if constexpr (std::same_as<E, Number>) {
    return spell_number(e.value);
  } else if constexpr (requires { E::Op::limit; }) {
    return spell_expression(min(max(e.a, -E::Op::limit), E::Op::limit));
  } else if constexpr (dsl::tree::Branch<E>) {
    std::vector operands{spell_expression(e.a), spell_expression(e.b), spell_expression(e.c)};
    std::erase(operands, "");
    return spell_call(E::Op::name, operands);
  } else {
    return std::same_as<E, dsl::tree::NoOperand> ? "" : "dsl::x";
  }
}

inline std::string spell_setting(const Setting& setting) {
  if (setting.kind == Setting::size) return std::to_string(static_cast<std::size_t>(setting.value));
  return setting.kind == Setting::number ? spell_number(setting.value) : std::string{setting.text};
}

/// "Name<settings, children>", without the last settings while they have their defaults.
template <class Self, class... Children>
std::string spell_record(const Record<Self, Children...>& record) {
  std::size_t count = record.count;
  while (count > 0 && record.settings[count - 1].is_default) --count;
  std::vector<std::string> arguments;
  arguments.reserve(count + sizeof...(Children));
  for (std::size_t i = 0; i < count; ++i) arguments.push_back(spell_setting(record.settings[i]));
  (arguments.push_back(describe<Children>()), ...);
  // A layer that could hold others is a template even if it holds none, as `Seq<>` is.
  const bool is_template = !arguments.empty() || (!HasForward<Self> && !Elementwise<Self>);
  return is_template ? spell_template(record.name, arguments) : std::string{record.name};
}

template <auto Expression>
std::string spell_record(const Record<Activation<Expression>>& record) {
  return spell_template(record.name, std::array{activation_argument(spell_expression(Expression))});
}

/// Whether `describe` gives C++ source for this layer, which it does unless it holds a user's.
template <AnyLayer L>
consteval bool has_source() {
  if constexpr (Labelled<L> && !requires { L::description(); }) {
    return has_source<typename L::Inner>();
  } else if constexpr (BuiltIn<L>) {
    return []<class Self, class... Children>(Record<Self, Children...>) {
      return (has_source<Children>() && ...);
    }(L::record);
  } else {
    return false;
  }
}

}  // namespace detail

template <detail::AnyLayer L>
std::string describe() {
  if constexpr (requires { L::description(); }) {
    return std::string{"user::"}.append(L::description());
  } else if constexpr (detail::Labelled<L>) {
    return detail::spell_template(
        "Named", std::array{detail::spell_text(L::label.view()), describe<typename L::Inner>()});
  } else if constexpr (detail::BuiltIn<L>) {
    return detail::spell_record(L::record);
  } else {
    return "user::" + detail::class_name<L>();
  }
}

}  // namespace typenet::inline TYPENET_TARGET
