#pragma once

#include <typenet/simd/vector.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd {

/// While this object lives, its thread treats subnormal numbers as zero. Gradients and moments
/// decay into that range, where x86 processors are many times slower. Other processors have no such
/// penalty, so there the object does nothing.
class [[maybe_unused]] FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

#ifdef __SSE2__
  explicit FlushDenormals(bool active = true) : before_{active ? _mm_getcsr() : flags} {
    change_to(before_ | flags);
  }
  ~FlushDenormals() { change_to(before_); }

 private:
  static constexpr unsigned flags = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;

  /// Setting the mode is slow, so it is skipped if the caller already had both flags set.
  void change_to(unsigned mode) const {
    if ((before_ & flags) != flags) {
      _mm_setcsr(mode);
    }
  }

  unsigned before_;
#else
  explicit FlushDenormals(bool /*active*/ = true) {}
  ~FlushDenormals() = default;
#endif
};

}  // namespace typenet::inline TYPENET_TARGET::detail::simd
