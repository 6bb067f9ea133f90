// Facts about the instruction set that this translation unit is compiled for.
#pragma once

#include <cstddef>
#include <string_view>

#include <typenet/simd/compiler.hpp>

// All code lives in an inline namespace of this name, so the linker never merges functions that
// were compiled for different processors.
#if !defined(__SSE2__) && !(defined(__aarch64__) && defined(__ARM_NEON))
#define TYPENET_TARGET scalar
#define TYPENET_VECTOR_BYTES 0
#elif defined(__aarch64__)
#define TYPENET_TARGET neon
#define TYPENET_VECTOR_BYTES 16
#elif defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define TYPENET_TARGET avx512
#define TYPENET_VECTOR_BYTES 64
#elif defined(__AVX2__) && defined(__FMA__)
#define TYPENET_TARGET avx2
#define TYPENET_VECTOR_BYTES 32
#elif defined(__AVX2__)
#define TYPENET_TARGET avx2_without_fma
#define TYPENET_VECTOR_BYTES 32
#elif defined(__AVX__)
#define TYPENET_TARGET avx
#define TYPENET_VECTOR_BYTES 32
#elif defined(__SSE4_1__)
#define TYPENET_TARGET sse4
#define TYPENET_VECTOR_BYTES 16
#else
#define TYPENET_TARGET sse2
#define TYPENET_VECTOR_BYTES 16
#endif

#define TYPENET_QUOTE_TOKEN(token) #token
#define TYPENET_QUOTE(macro) TYPENET_QUOTE_TOKEN(macro)

namespace typenet::inline TYPENET_TARGET {

/// The instruction set in use, such as "avx512", "avx2", "sse2", "neon" or "scalar".
inline constexpr std::string_view instruction_set = TYPENET_QUOTE(TYPENET_TARGET);

namespace detail::simd {

template <class T>
inline constexpr std::size_t native_lanes =
    TYPENET_VECTOR_BYTES == 0 ? 1 : TYPENET_VECTOR_BYTES / sizeof(T);

/// How many vector registers there are.
#if TYPENET_VECTOR_BYTES == 64 || (TYPENET_VECTOR_BYTES > 0 && defined(__aarch64__))
inline constexpr std::size_t registers = 32;
#else
inline constexpr std::size_t registers = 16;
#endif

/// How many independent sums it takes to keep the multiply-add units busy. It is the latency of a
/// multiply-add, in cycles, times the number of units.
inline constexpr std::size_t sums_in_flight = TYPENET_VECTOR_BYTES == 0 ? 1 : 8;

}  // namespace detail::simd
}  // namespace typenet::inline TYPENET_TARGET
