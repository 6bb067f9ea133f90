// A register of one lane: for targets without SIMD, for layers one value wide, and for constant
// evaluation.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <typenet/simd/vector.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

template <class T>
struct Register<T, 1> {
  using Value = T;
  using Mask = bool;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  TYPENET_INLINE static constexpr T load(const T* from) { return *from; }
  TYPENET_INLINE static constexpr void store(T* to, T a) { *to = a; }
  TYPENET_INLINE static constexpr T select(bool m, T a, T b) { return m ? a : b; }
  TYPENET_INLINE static constexpr bool any(bool m) { return m; }
  TYPENET_INLINE static constexpr T at_least(T a, T low) { return a < low ? low : a; }
  TYPENET_INLINE static constexpr T at_most(T a, T high) { return a > high ? high : a; }

  TYPENET_INLINE static constexpr T opaque(T a) {
    return std::is_constant_evaluated() ? a : hide(a);
  }

  TYPENET_INLINE static constexpr T divide(T a, T b) { return a / b; }
  TYPENET_INLINE static constexpr T fma(T a, T b, T c) { return a * b + c; }

  TYPENET_INLINE static constexpr T sqrt(T a) {
    return std::is_constant_evaluated() ? newton_root(a) : true_root(a);
  }

 private:
  TYPENET_INLINE static T hide(T a) {
    TYPENET_OPAQUE(a);
    return a;
  }

  TYPENET_INLINE static T true_root(T a) {
#if defined(__FAST_MATH__) && defined(__SSE__)  // Compilers estimate only the roots of floats.
    return static_cast<T>(std::sqrt(Register<double, 1>::opaque(static_cast<double>(a))));
#else
    return std::sqrt(a);
#endif
  }

  static constexpr T newton_root(T a) {
    if (!(a > 0 && a <= std::numeric_limits<T>::max())) {
      return a < 0 ? std::numeric_limits<T>::quiet_NaN() : a;
    }
    // Newton's iteration starts above the root, and decreases at every step until it has converged.
    const auto improve = [a](double root) { return root / 2 + static_cast<double>(a) / root / 2; };
    double root = a > 1 ? static_cast<double>(a) : 1;
    while (improve(root) < root) {
      root = improve(root);
    }
    return static_cast<T>(root);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
