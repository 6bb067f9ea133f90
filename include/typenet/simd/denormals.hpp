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
  explicit FlushDenormals(bool active = true)
      : active_{active}, before_{active ? _mm_getcsr() : 0} {
    change_to(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  }
  ~FlushDenormals() { change_to(before_); }

 private:
  void change_to(unsigned mode) const {
    if (active_) {
      _mm_setcsr(mode);
    }
  }

  bool active_;
  unsigned before_;
#else
  explicit FlushDenormals(bool /*active*/ = true) {}
  ~FlushDenormals() = default;
#endif
};

}  // namespace typenet::inline TYPENET_TARGET::simd
