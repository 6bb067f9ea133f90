// Asking an x86-64 processor what it can run.
#pragma once

#include <typenet/simd/target.hpp>

#ifdef __SSE2__
namespace typenet::inline TYPENET_TARGET::detail::simd {

/// The argument for the widest instruction set that this processor has, and the system has enabled.
template <class T>
const T& widest_available(const T& sse2, const T& avx2, const T& avx512) {
  __builtin_cpu_init();  // This may run before the constructors that do it.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return sse2;
  }
  const bool widest = __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return widest ? avx512 : avx2;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
#endif
