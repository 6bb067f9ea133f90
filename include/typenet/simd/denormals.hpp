#pragma once

#include <typenet/simd/vector.hpp>

namespace typenet::inline TYPENET_TARGET::simd {

/// While it lives, this thread takes subnormal numbers as zero. Gradients and moments decay into
/// that range, where x86 processors are many times slower. Other processors are not.
class FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

#ifdef __SSE2__
  FlushDenormals() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#else
  FlushDenormals() = default;
  ~FlushDenormals() = default;
#endif
};

}  // namespace typenet::inline TYPENET_TARGET::simd
