// One vector register. This is the only header that includes xsimd: it evens out the differences
// between its versions and supplies what it lacks.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <typenet/simd/target.hpp>

#if TYPENET_VECTOR_BYTES > 0
// g++ 12 warns falsely about its own AVX-512 intrinsics, even in system headers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#ifdef __SSE2__
#include <immintrin.h>
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop
#endif

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// The primitive operations on a register of `Lanes` values. Arithmetic and comparison are not
/// listed here, because the types `Value` and `Mask` have their own operators.
template <class T, std::size_t Lanes>
struct Register;

#if TYPENET_VECTOR_BYTES > 0

#if defined(__aarch64__)
template <std::size_t Bytes>
using Architecture = xsimd::neon64;
#elif defined(__AVX__)
// The xsimd architecture for a register of `Bytes` bytes. Its default is not always ours: when only
// part of AVX-512 is enabled, xsimd uses 64 bytes and we use 32.
template <std::size_t Bytes>
using Architecture =
    std::conditional_t<Bytes == sizeof(xsimd::batch<float>), xsimd::default_arch,
                       std::conditional_t<Bytes == 32, xsimd::avx2, xsimd::sse4_2>>;
#else
template <std::size_t Bytes>
using Architecture = xsimd::default_arch;
#endif

// Returns the result of the x86 intrinsic that suits this register. For eight floats,
// `TYPENET_X86(max, a, b)` returns `_mm256_max_ps(a, b)`.
#define TYPENET_X86(name, ...)                          \
  if constexpr (bytes == 64 && sizeof(T) == 4) {        \
    return _mm512_##name##_ps(__VA_ARGS__);             \
  } else if constexpr (bytes == 64) {                   \
    return _mm512_##name##_pd(__VA_ARGS__);             \
  } else if constexpr (bytes == 32 && sizeof(T) == 4) { \
    return _mm256_##name##_ps(__VA_ARGS__);             \
  } else if constexpr (bytes == 32) {                   \
    return _mm256_##name##_pd(__VA_ARGS__);             \
  } else if constexpr (sizeof(T) == 4) {                \
    return _mm_##name##_ps(__VA_ARGS__);                \
  } else {                                              \
    return _mm_##name##_pd(__VA_ARGS__);                \
  }

template <class T, std::size_t Lanes>
struct Register {
  static constexpr std::size_t bytes = Lanes * sizeof(T);
  using Value = xsimd::batch<T, Architecture<bytes>>;
  using Mask = xsimd::batch_bool<T, Architecture<bytes>>;
  using Bits = xsimd::batch<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>,
                            Architecture<bytes>>;
  /// The same bits as 32-bit words, whatever `T` is.
  using Words = xsimd::batch<std::uint32_t, Architecture<bytes>>;

  TYPENET_INLINE static Value load(const T* from) { return Value::load_unaligned(from); }
  TYPENET_INLINE static void store(T* to, Value a) { a.store_unaligned(to); }
  TYPENET_INLINE static Value select(Mask m, Value a, Value b) { return xsimd::select(m, a, b); }
  TYPENET_INLINE static bool any(Mask m) { return xsimd::any(m); }

  TYPENET_INLINE static Value opaque(Value a) {
    TYPENET_OPAQUE(a.data);
    return a;
  }

  TYPENET_INLINE static Value divide(Value a, Value b) {
#if defined(__FAST_MATH__) && defined(__SSE2__)
    if constexpr (sizeof(T) == 4) {
      TYPENET_DIVIDE_FLOATS(a.data, b.data);
      return a;
    }
#endif
    return a / b;
  }

#ifdef __SSE2__
  TYPENET_INLINE static auto lane_bits(Mask m) {
    if constexpr (bytes == 64) {
      return m.data;
    } else {
      TYPENET_X86(movemask, m)
    }
  }

  // These use intrinsics because in some versions xsimd's fma takes two instructions, and its min
  // and max do not treat NaN consistently.
  TYPENET_INLINE static Value fma(Value a, Value b, Value c) {
#ifdef __FMA__
    TYPENET_X86(fmadd, a, b, c)
#else
    return a * b + c;
#endif
  }
  TYPENET_INLINE static Value at_least(Value a, Value low){TYPENET_X86(max, low, a)}
  TYPENET_INLINE static Value at_most(Value a, Value high){TYPENET_X86(min, high, a)}
  TYPENET_INLINE static Value sqrt(Value a) {
#ifdef __FAST_MATH__
    if constexpr (sizeof(T) == 4) {
      TYPENET_ROOT_OF_FLOATS(a.data);
      return a;
    }
#endif
    return xsimd::sqrt(a);
  }
#else
  TYPENET_INLINE static auto lane_bits(Mask m) {
    if constexpr (sizeof(T) == 4) {
      return vaddvq_u32(m.data & uint32x4_t{1, 2, 4, 8});
    } else {
      return vaddvq_u64(m.data & uint64x2_t{1, 2});
    }
  }

  TYPENET_INLINE static Value fma(Value a, Value b, Value c) { return xsimd::fma(a, b, c); }
  TYPENET_INLINE static Value at_least(Value a, Value low) { return select(a < low, low, a); }
  TYPENET_INLINE static Value at_most(Value a, Value high) { return select(a > high, high, a); }
  // xsimd's float root is an estimate that gives NaN for infinity.
  TYPENET_INLINE static Value sqrt(Value a) {
    if constexpr (sizeof(T) == 4) {
      return vsqrtq_f32(a);
    } else {
      return vsqrtq_f64(a);
    }
  }
#endif

#if TYPENET_VECTOR_BYTES == 64
  using LaneBits = std::conditional_t<Lanes == 16, std::uint16_t, std::uint8_t>;
  TYPENET_INLINE static Value load_masked(const T* from, LaneBits lanes) {
    TYPENET_X86(maskz_loadu, lanes, from)
  }
#endif
};

#undef TYPENET_X86
#endif

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
