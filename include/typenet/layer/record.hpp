// What a built-in layer says of itself: its name and its template arguments. `describe` prints a
// network from these, so no list of the layers is kept anywhere else.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include <typenet/core/number.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// A template argument of a layer that is not itself a layer.
struct Setting {
  enum Kind : std::uint8_t { size, number, word };

  Kind kind = size;
  double value = 0;
  std::string_view text{};
  bool is_default = false;  ///< The last settings are left out of a description while this holds.

  constexpr Setting() = default;
  constexpr Setting(std::size_t count) : value{static_cast<double>(count)} {}
  constexpr Setting(Number given) : kind{number}, value{given.value} {}
  constexpr Setting(Number given, double usual)
      : kind{number}, value{given.value}, is_default{given.value == usual} {}
  constexpr Setting(std::string_view name, bool usual)
      : kind{word}, text{name}, is_default{usual} {}
};

/// The record of the layer `Self`, whose template arguments are its settings and then `Children`.
template <class Self, class... Children>
struct Record {
  using Owner = Self;

  std::string_view name;
  std::array<Setting, 4> settings{};
  std::size_t count = 0;

  constexpr Record(std::string_view layer, std::initializer_list<Setting> given = {})
      : name{layer}, count{given.size()} {
    std::copy(given.begin(), given.end(), settings.begin());
  }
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

/// Whether the record that `L` has, or inherits, says all that it computes. It does not if `L` has
/// a `forward` or a `description` of its own.
template <class L>
concept BuiltIn =
    !requires { L::description(); } && KeepsForwardOf<L, typename decltype(L::record)::Owner>;

}  // namespace typenet::inline TYPENET_TARGET::detail
