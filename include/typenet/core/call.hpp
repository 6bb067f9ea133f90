#pragma once

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Calls `f` in a function that is never inlined. The arguments are passed by reference, because
/// copying a struct that was just built stalls the processor.
TYPENET_NOINLINE constexpr void call_apart(auto f, const auto&... arguments) { f(arguments...); }

/// Calls `f`: inlined, or as a function of its own.
template <bool Inline>
TYPENET_INLINE constexpr void call(auto f, const auto&... arguments) {
  if constexpr (Inline) {
    f(arguments...);
  } else {
    call_apart(f, arguments...);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
