#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include <typenet/core/dimensions.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

/// A mistake in a layer's arguments, or in the shape that reaches it. It stays a value until a
/// model is made, and then becomes the error that `detail::FaultErrors` lists at the same place.
struct Fault {
  enum Kind : std::uint8_t {
    none,
    // These depend on the shape that reaches the layer.
    layer_width,
    needs_flatten,
    reshape_size,
    no_such_axis,
    not_a_permutation,
    branch_width,
    // These do not.
    unknown_name,
    not_a_layer,
    zero_width,
    too_many_axes,
    not_a_share,
    missing_eps,
    negative_eps,
    reversed_bounds,
    not_a_bias,
    wrong_variable,
    no_such_branch,
    not_a_port,
    duplicate_port,
  };

  Kind kind = none;
  detail::Dimensions expected{};
  detail::Dimensions given{};
  std::string_view name{};

  friend constexpr Fault first_of(Fault a, std::same_as<Fault> auto... others) {
    ((a = a.kind != none ? a : others), ...);
    return a;
  }
};

/// That kind of fault, unless the condition holds.
constexpr Fault unless(bool condition, Fault::Kind kind, detail::Dimensions expected = {},
                       detail::Dimensions given = {}) {
  return condition ? Fault{} : Fault{kind, expected, given};
}

}  // namespace typenet::inline TYPENET_TARGET::protocol
