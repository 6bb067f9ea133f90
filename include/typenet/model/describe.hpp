// A network, or one layer, as C++ source.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/layer/all.hpp>
#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET {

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
  } else if constexpr (std::same_as<E, dsl::tree::NoOperand>) {
    return "";
  } else {
    return E::symbol == dsl::tree::Symbol::x ? "dsl::x"
                                             : "dsl::in<" + std::to_string(E::number) + ">";
  }
}

template <class Self>
std::string spell_setting(const protocol::Setting& setting) {
  if constexpr (HasExpression<Self>) {
    if (setting.kind == protocol::Setting::expression)
      return activation_argument(spell_expression(Self::expression));
  }
  if (setting.kind == protocol::Setting::integer)
    return std::to_string(static_cast<long long>(setting.value));
  if (setting.kind == protocol::Setting::number) return spell_number(setting.value);
  return setting.kind == protocol::Setting::literal ? spell_text(setting.text)
                                                    : std::string{setting.text};
}

template <class L>
Description description_of();

/// The last settings are left out while they have their defaults.
template <class Self, class... Children>
Description read_record(const protocol::Record<Self, Children...>& record, std::string_view scope) {
  const bool holds_layers = Sequence<Self> || std::derived_from<Self, Join>;
  Description result{std::string{scope}.append(record.name),
                     record.count + sizeof...(Children) > 0 || holds_layers};
  std::size_t count = record.count;
  while (count > 0 && record.settings[count - 1].is_default) --count;
  for (std::size_t i = 0; i < count; ++i)
    result.arguments.push_back({spell_setting<Self>(record.settings[i])});
  for (const auto child : std::initializer_list<Description (*)()>{description_of<Children>...}) {
    result.arguments.push_back(child());
  }
  return result;
}

template <class L>
Description description_of() {
  if constexpr (requires { L::description(); }) {
    return {std::string{"user::"}.append(L::description())};
  } else if constexpr (Recorded<L>) {
    return read_record(L::record, BuiltIn<L> ? "" : "user::");
  } else if constexpr (AnyLayer<L>) {
    return {"user::" + class_name<L>()};
  } else {
    return {spell_text(L::quoted.view())};
  }
}

/// Whether `describe` gives C++ source for this layer, which it does unless it holds a user's.
template <class L>
consteval bool has_source() {
  if constexpr (BuiltIn<L>) {
    return []<class Self, class... Children>(protocol::Record<Self, Children...>) {
      return std::min({true, has_source<Children>()...});
    }(L::record);
  } else {
    return !AnyLayer<L>;
  }
}

}  // namespace detail

/// Such as "Seq<Linear<8, 64>, Tanh>"; the same on every compiler and target. A struct that derives
/// from a layer, and has no `forward` of its own, is described as that layer; and so a user's
/// activation by its expression. A user's own layer is "user::" and then its static
/// `description()`, its record, or else its name.
template <detail::AnyLayer L>
std::string describe() {
  return detail::description_of<L>().text();
}

}  // namespace typenet::inline TYPENET_TARGET
