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

/// The stretches of a network's array that hold the chosen tensors and nothing else.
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

  /// Whether their values in that array are all smaller in size than 2^Exponent.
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

/// The size of the largest of some gradients. See `kernel::moderate_exponent`.
enum class Magnitude : std::uint8_t { moderate, large, not_finite };

/// The loss that a step returns, which is never finite if the step is refused.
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

  /// Readies them for a backward pass over so many rows.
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

  /// Their magnitude, as their own pass left them.
  [[nodiscard]] Magnitude examine_as_left() const {
    return !doubtful_ && small_tensors.template all_below<kernel::moderate_exponent>(data())
               ? Magnitude::moderate
               : examine();
  }

  /// The magnitude of this member's slice of them.
  [[nodiscard]] Magnitude examine(Member member = {}) const {
    const auto [first, count] = member.slice(G::extent, line);
    if (simd::all_below<P, kernel::moderate_exponent>(data() + first, count)) {
      return Magnitude::moderate;
    }
    return simd::all_finite<P>(data() + first, count) ? Magnitude::large : Magnitude::not_finite;
  }

  /// They are usable if they and their loss are finite. Returns the loss to report.
  T end_pass(T loss, Magnitude found) {
    magnitude_ = simd::is_finite(loss) ? found : Magnitude::not_finite;
    return reported_loss(loss, usable());
  }

  /// Leaves none to apply.
  void drop() { magnitude_ = Magnitude::not_finite; }
  [[nodiscard]] bool usable() const { return magnitude_ != Magnitude::not_finite; }
  [[nodiscard]] bool moderate() const { return magnitude_ == Magnitude::moderate; }

  /// Returns the norm before.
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

  /// The norm, computed on the gradients times `factor`. Short sums keep their precision.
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
