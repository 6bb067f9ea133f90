// A network's gradients, laid out as its weights are, and what is done with them as a whole.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <typenet/core/buffer.hpp>
#include <typenet/core/threads.hpp>
#include <typenet/kernel/map.hpp>
#include <typenet/layer/tensor.hpp>
#include <typenet/simd/denormals.hpp>
#include <typenet/simd/polynomials.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The index ranges of a network's array that hold the tensors for which `chosen` returns true.
/// Neighbouring tensors share one range.
template <class G>
struct Stretches {
  struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::array<Stretch, G::tensors.size()> all{};
  std::size_t count = 0;

  constexpr explicit Stretches(auto chosen) {
    for (const protocol::Tensor& tensor : G::tensors) {
      if (chosen(tensor)) {
        if (count == 0 || all[count - 1].end != tensor.offset) {
          all[count++].begin = tensor.offset;
        }
        all[count - 1].end = tensor.offset + tensor.extent;
      }
    }
  }

  [[nodiscard]] constexpr const Stretch* begin() const { return all.data(); }
  [[nodiscard]] constexpr const Stretch* end() const { return all.data() + count; }

  /// Whether every element of `values` in these ranges has an absolute value below 2^Exponent.
  template <int Exponent, class T>
  [[nodiscard]] TYPENET_INLINE bool all_below(const T* values) const {
    return std::all_of(begin(), end(), [values](Stretch stretch) {
      return simd::all_below<simd::Pack<T>, Exponent>(values + stretch.begin,
                                                      stretch.end - stretch.begin);
    });
  }
};

template <class G>
inline constexpr Stretches<G> trained_stretches{
    [](const protocol::Tensor& tensor) { return tensor.learns(); }};

/// How large the largest gradient is. `moderate` is below 2^`kernel::moderate_exponent`, and
/// `large` is any other finite value.
enum class Magnitude : std::uint8_t { moderate, large, not_finite };

/// The loss that a step returns. If the step was refused, a finite loss is replaced by NaN, so that
/// the caller can tell.
template <simd::Real T>
T reported_loss(T loss, bool accepted) {
  return accepted || !simd::is_finite(loss) ? loss : simd::Format<T>::nan;
}

template <class G, class T>
class Gradients {
  using P = simd::Pack<T>;

 public:
  [[nodiscard]] const T* data() const { return values_.data(); }

  [[nodiscard]] T* data() { return values_.data(); }

  /// Prepares for a backward pass over `rows` rows, and returns the array that it writes to. Large
  /// matrices are left for the pass itself to zero, unless there are no rows.
  T* begin_pass(std::size_t rows) {
    drop();
    doubtful_ = false;
    if (rows == 0) {
      std::fill_n(data(), G::extent, T{0});
    }
    for (const auto [begin, end] : small_tensors) {
      std::fill(data() + begin, data() + end, T{0});
    }
    return data();
  }

  /// A backward pass sets this flag if a large matrix's gradient may not be moderate.
  [[nodiscard]] bool* doubtful() { return &doubtful_; }

  /// A faster `examine` that trusts the `doubtful` flag for the large matrices. It is valid only if
  /// the gradients have not changed since the backward pass.
  [[nodiscard]] Magnitude examine_as_left() const {
    return !doubtful_ && small_tensors.template all_below<kernel::moderate_exponent>(data())
               ? Magnitude::moderate
               : examine();
  }

  /// Scans one thread's share of the gradients, or by default all of them.
  [[nodiscard]] Magnitude examine(Member member = {}) const {
    const auto [first, count] = member.slice(G::extent, line);
    if (simd::all_below<P, kernel::moderate_exponent>(data() + first, count)) {
      return Magnitude::moderate;
    }
    return simd::all_finite<P>(data() + first, count) ? Magnitude::large : Magnitude::not_finite;
  }

  /// Records the result of a backward pass, and returns the loss to report. The gradients are
  /// usable for an update only if both they and `loss` are finite.
  T end_pass(T loss, Magnitude found) {
    magnitude_ = simd::is_finite(loss) ? found : Magnitude::not_finite;
    return reported_loss(loss, usable());
  }

  /// Marks the gradients as unusable, so that no update applies them. Their values stay.
  void drop() { magnitude_ = Magnitude::not_finite; }
  [[nodiscard]] bool usable() const { return magnitude_ != Magnitude::not_finite; }
  [[nodiscard]] bool moderate() const { return magnitude_ == Magnitude::moderate; }

  /// Scales the gradients down if their norm exceeds `limit`. Returns the norm before scaling.
  double clip(double limit) {
    if (!(limit >= 0)) {
      fail("the largest norm must be at least 0, not %g", limit);
    }
    const simd::FlushDenormals flush;
    double norm = norm_times(1);
    if (usable() && !simd::is_finite(norm)) {  // Only the squares overflowed.
      norm = norm_times(simd::polynomials::choose<T>(0x1p-80, 0x1p-560));
    }
    if (const double factor = limit / (norm + 1e-6); usable() && factor < 1) {
      for (const auto [begin, end] : trained_stretches<G>) {
        for (std::size_t i = begin; i < end; i += P::lanes) {
          (P::load(values_.data() + i) * factor).store(values_.data() + i);
        }
      }
    }
    return norm;
  }

 private:
  static constexpr Stretches<G> small_tensors{[](const protocol::Tensor& tensor) {
    return !tensor.is_matrix || !kernel::is_large(tensor.extent);
  }};

  /// The norm of the gradients. They are multiplied by `factor` before squaring, to avoid overflow,
  /// and the result is divided by it. Partial sums are added up in double, to keep precision.
  [[nodiscard]] double norm_times(double factor) const {
    constexpr std::size_t stretch = 1024;
    double total = 0;
    for (const auto [begin, end] : trained_stretches<G>) {
      for (std::size_t first = begin; first < end; first += stretch) {
        P squares = 0;
        for (std::size_t i = first; i < std::min(end, first + stretch); i += P::lanes) {
          const P value = opaque(P::load(values_.data() + i) * factor);
          squares = fma(value, value, squares);
        }
        total += static_cast<double>(fold_lanes(squares, kernel::sum));
      }
    }
    return std::sqrt(total) / factor;
  }

  Buffer<T> values_{G::extent};
  Magnitude magnitude_ = Magnitude::not_finite;
  bool doubtful_ = false;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
