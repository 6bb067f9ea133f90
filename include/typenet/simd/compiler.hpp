// Macros for the compiler extensions that the library uses.
#pragma once

// An unoptimised or sanitized build gains little from inlining and unrolling. They would multiply
// its compile time, since each copy of a load or a store has its own checks.
#ifdef __has_feature
#define TYPENET_HAS_FEATURE(name) __has_feature(name)
#else
#define TYPENET_HAS_FEATURE(name) 0
#endif
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    TYPENET_HAS_FEATURE(address_sanitizer) || TYPENET_HAS_FEATURE(thread_sanitizer) ||         \
    TYPENET_HAS_FEATURE(undefined_behavior_sanitizer)
#define TYPENET_FULL_SPEED 0
#else
#define TYPENET_FULL_SPEED 1
#endif

// TYPENET_INLINE inlines a function into its caller, and inlines everything that the function
// calls, lambdas included. The kernels rely on this to keep their sums in registers. g++'s
// `flatten` reaches calls at any depth, but not if the function is also `always_inline`.
#if !TYPENET_FULL_SPEED
#define TYPENET_INLINE inline
#elif defined(__clang__)
#define TYPENET_INLINE __attribute__((always_inline, flatten)) inline
#else
#define TYPENET_INLINE __attribute__((flatten)) inline
#endif
// clang's `flatten` reaches only one call deep. So a lambda that calls another lambda needs an
// attribute of its own: `[&](auto x) TYPENET_FLATTEN { f(x); }`.
#if TYPENET_FULL_SPEED && defined(__clang__)
#define TYPENET_FLATTEN __attribute__((flatten))
#else
#define TYPENET_FLATTEN
#endif

#if TYPENET_FULL_SPEED
#define TYPENET_NOINLINE __attribute__((noinline, flatten))
#else
#define TYPENET_NOINLINE __attribute__((noinline))
#endif
#define TYPENET_COLD __attribute__((cold, noinline))
#ifdef __clang__
#define TYPENET_PRINTF __attribute__((format(printf, 1, 2)))
#else  // MinGW's `printf` format is an old dialect that lacks %zu.
#define TYPENET_PRINTF __attribute__((format(gnu_printf, 1, 2)))
#endif

#define TYPENET_PRAGMA(text) _Pragma(#text)
// Loops are not unrolled under -Os on a microcontroller, where the size of the code really matters.
#if !TYPENET_FULL_SPEED || \
    (defined(__OPTIMIZE_SIZE__) && !defined(__SSE2__) && !defined(__aarch64__))
#define TYPENET_UNROLL_BY(count)
#else
#define TYPENET_UNROLL_BY(count) TYPENET_PRAGMA(GCC unroll count)
#endif
#define TYPENET_UNROLL TYPENET_UNROLL_BY(256)

// The text of the enclosing function's signature, with its template arguments.
#define TYPENET_SIGNATURE __PRETTY_FUNCTION__

#define TYPENET_PREFETCH(address) __builtin_prefetch(address)

// Picks lanes of two vector registers by constant index.
#define TYPENET_SHUFFLE __builtin_shufflevector

// Under -ffast-math, x86 compilers divide floats and take their roots by refining an estimate,
// which gives NaN for infinity. These macros use the exact instructions, and leave the result in
// `a`. The braces hold the operands in the order of each assembler dialect: AT&T, then Intel.
#ifdef __AVX__
#define TYPENET_DIVIDE_FLOATS(a, b) \
  __asm__("vdivps {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b))
#define TYPENET_ROOT_OF_FLOATS(a) __asm__("vsqrtps %0, %0" : "+v"(a))
#else
#define TYPENET_DIVIDE_FLOATS(a, b) __asm__("divps {%1, %0|%0, %1}" : "+x"(a) : "x"(b))
#define TYPENET_ROOT_OF_FLOATS(a) __asm__("sqrtps %0, %0" : "+x"(a))
#endif

// Hides what a pointer points to, so that what is read through it is loaded from memory.
#define TYPENET_UNTRACED(pointer) __asm__("" : "+r"(pointer))

// Hides where a floating-point value came from, so that -ffast-math can neither regroup the
// arithmetic around it nor assume it finite. It emits no instruction.
#if defined(__SSE2__)
#define TYPENET_OPAQUE(value) __asm__("" : "+v"(value))
#elif defined(__aarch64__)
#define TYPENET_OPAQUE(value) __asm__("" : "+w"(value))
#else
#define TYPENET_OPAQUE(value) __asm__("" : "+m"(value))
#endif
