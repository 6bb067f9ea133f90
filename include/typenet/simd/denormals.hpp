#pragma once

#include <typenet/simd/vector.hpp>

namespace typenet::inline TYPENET_TARGET::simd {

/// While it lives, this thread takes subnormal numbers as zero. Gradients and moments decay into
/// that range, where x86 processors are many times slower. Other processors are not.
class [[maybe_unused]] FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

#ifdef __SSE2__
  FlushDenormals() { change_to(before_ | flush); }
  ~FlushDenormals() { change_to(before_); }

 private:
  static constexpr unsigned flush = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;

  // Writing the mode is slow, so a guard within a guard does not.
  void change_to(unsigned mode) const {
    if ((before_ & flush) != flush) {
      _mm_setcsr(mode);
    }
  }

  unsigned before_ = _mm_getcsr();
#else
  FlushDenormals() = default;
  ~FlushDenormals() = default;
#endif
};

}  // namespace typenet::inline TYPENET_TARGET::simd
