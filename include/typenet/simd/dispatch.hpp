// Asking an x86-64 processor what it can run.
#pragma once

#include <concepts>

#include <typenet/simd/vector.hpp>

#ifdef __SSE2__
namespace typenet::inline TYPENET_TARGET::simd {

/// The argument for the widest instruction set that this processor has.
template <class T>
const T& widest_available(const T& sse2, const T& avx2, const T& avx512) {
  using Avx2 = xsimd::fma3<xsimd::avx2>;
  const auto pick = [&]<class Set>(Set) {
    return std::same_as<Set, xsimd::avx512bw> ? &avx512 : std::same_as<Set, Avx2> ? &avx2 : &sse2;
  };
  return *xsimd::dispatch<xsimd::arch_list<xsimd::avx512bw, Avx2, xsimd::sse2>>(pick)();
}

}  // namespace typenet::inline TYPENET_TARGET::simd
#endif
