// What a layer says of itself: its name and its template arguments. `describe` prints a network
// from these, so no list of the layers is kept anywhere else.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include <typenet/core/name.hpp>
#include <typenet/core/number.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace protocol {

/// A template argument of a layer that is not itself a layer. The constructors that take two
/// arguments also say whether it has its default value.
struct Setting {
  enum Kind : std::uint8_t {
    integer,
    number,
    word,        ///< The name of a type, such as NoBias.
    literal,     ///< Text in quotes.
    expression,  ///< The layer's member `expression`.
  };

  Kind kind = integer;
  double value = 0;
  std::string_view text{};
  bool is_default = false;  ///< The last settings are left out of a description while this holds.

  constexpr Setting(Kind of_kind = integer) : kind{of_kind} {}
  constexpr Setting(std::integral auto given) : value{static_cast<double>(given)} {}
  constexpr Setting(int given, int usual)
      : value{static_cast<double>(given)}, is_default{given == usual} {}
  constexpr Setting(Number given) : kind{number}, value{given.value} {}
  constexpr Setting(Number given, double usual)
      : kind{number}, value{given.value}, is_default{given.value == usual} {}
  constexpr Setting(std::string_view name, bool usual)
      : kind{word}, text{name}, is_default{usual} {}
  constexpr Setting(std::string_view quoted) : kind{literal}, text{quoted} {}
};

/// The record of the layer `Self`, whose template arguments are its settings and then `Children`.
template <class Self, class... Children>
struct Record {
  using Owner = Self;

  std::string_view name;
  std::array<Setting, 8> settings{};
  std::size_t count = 0;

  constexpr Record(std::string_view layer, std::initializer_list<Setting> given = {})
      : name{layer}, count{given.size()} {
    std::copy(given.begin(), given.end(), settings.begin());
  }
};

}  // namespace protocol

namespace detail {

/// The record of a built-in layer. Any other is described with "user::" before its name, so that no
/// file can take a user's layer for the built-in one of the same name.
template <class Self, class... Children>
struct Record : protocol::Record<Self, Children...> {
  using protocol::Record<Self, Children...>::Record;
  static constexpr bool built_in = true;
};

/// Text as a child in a record, for a layer that takes any number of names.
template <Literal Text>
struct Quoted {
  static constexpr auto quoted = Text;
};

template <class L>
concept HasForward = requires { L::forward(0, 0, 0); };

template <class L>
struct Via : L {};

/// The name `forward` is ambiguous in this class just if `L` hides that of its base.
template <class L, class Base>
struct WithItsBase : Via<L>, Via<Base> {};

template <class L, class Base>
concept KeepsForwardOf = std::same_as<L, Base> || !HasForward<Base> ||
                         (!std::is_final_v<L> && HasForward<WithItsBase<L, Base>>);

template <class L, class Base>
concept ChangesAxisOf = L::works_along != Base::works_along;

/// Whether the record that `L` has, or inherits, says all that it computes. It does not if `L` has
/// a `description`, or a `forward` or an axis other than that of the record's owner.
template <class L>
concept Recorded =
    !requires { L::description(); } && KeepsForwardOf<L, typename decltype(L::record)::Owner> &&
    !ChangesAxisOf<L, typename decltype(L::record)::Owner>;

template <class L>
concept BuiltIn = Recorded<L> && decltype(L::record)::built_in;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
