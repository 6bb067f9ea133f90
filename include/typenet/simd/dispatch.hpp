// Asking an x86-64 processor what it can run.
#pragma once

#include <typenet/simd/target.hpp>

#ifdef __SSE2__
namespace typenet::inline TYPENET_TARGET::detail::simd {

/// Returns the argument that is named for the widest instruction set that this processor has and
/// the operating system has enabled.
template <class T>
const T& widest_available(const T& sse2, const T& avx2, const T& avx512) {
  __builtin_cpu_init();  // We may be running before the static constructor that calls this.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return sse2;
  }
  const bool widest = __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return widest ? avx512 : avx2;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
#endif
