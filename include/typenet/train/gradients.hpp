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
#include <typenet/train/optimizers.hpp>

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
};

template <class G, class T>
class Gradients {
  using P = simd::Pack<T>;

 public:
  [[nodiscard]] const T* data() const { return values_.data(); }

  [[nodiscard]] T* data() { return values_.data(); }

  /// Readies them for a backward pass over so many rows.
  T* begin_pass(std::size_t rows) {
    usable_ = doubtful_ = false;
    if (rows == 0) {
      std::fill_n(data(), G::extent, T{0});
    }
    for (const auto [begin, end] : small_tensors) {
      std::fill(data() + begin, data() + end, T{0});
    }
    return data();
  }

  /// Where a pass says that a large matrix's may not be finite.
  [[nodiscard]] bool* doubtful() { return &doubtful_; }

  /// Whether they are finite, as their own pass left them.
  [[nodiscard]] bool finite_as_left() const {
    return doubtful_
               ? finite()
               : std::all_of(small_tensors.begin(), small_tensors.end(), [this](auto stretch) {
                   return simd::all_finite<P>(data() + stretch.begin, stretch.end - stretch.begin);
                 });
  }

  /// Whether this member's slice of them is finite.
  [[nodiscard]] bool finite(Member member = {}) const {
    const auto [first, count] = member.slice(G::extent, line);
    return simd::all_finite<P>(data() + first, count);
  }

  /// They are usable if they and their loss are finite. Returns the loss, or NaN if only it is.
  T end_pass(T loss, bool all_finite) {
    usable_ = all_finite && simd::is_finite(loss);
    return usable_ || !simd::is_finite(loss) ? loss : simd::Format<T>::nan;
  }

  /// Leaves none to apply.
  void drop() { usable_ = false; }
  [[nodiscard]] bool usable() const { return usable_; }

  /// Returns the norm before.
  double clip(double limit) {
    if (!(limit >= 0)) {
      fail("the largest norm must be at least 0, not %g", limit);
    }
    const simd::FlushDenormals flush;
    double norm = norm_times(1);
    if (usable_ && !simd::is_finite(norm)) {  // Only the squares overflowed.
      norm = norm_times(polynomials::choose<T>(0x1p-80, 0x1p-560));
    }
    if (const double factor = limit / (norm + 1e-6); usable_ && factor < 1) {
      for (const auto [begin, end] : trained) {
        for (std::size_t i = begin; i < end; i += P::lanes) {
          (P::load(values_.data() + i) * factor).store(values_.data() + i);
        }
      }
    }
    return norm;
  }

  /// Moves the weights, and the running statistics too, so that a refused step changes neither.
  /// With `flushes`, each thread takes subnormal numbers as zero meanwhile.
  void apply(const auto& optimizer, T* weights, T* moments, std::uint64_t step, std::size_t threads,
             bool flushes) {
    usable_ = false;

    in_parallel(threads, [&](Member member) {
      const simd::FlushDenormals flush{flushes};
      optimise(optimizer, weights, moments, step, member);
    });
    if constexpr (values_with(protocol::Role::running, G::tensors) +
                      values_with(protocol::Role::counter, G::tensors) >
                  0) {
      const simd::FlushDenormals flush{flushes};
      for (const protocol::Tensor& tensor : G::tensors) {
        if (tensor.role == protocol::Role::running) {
          Slots<T>{weights + tensor.offset, data() + tensor.offset, nullptr, 0, tensor.extent}
              .template each<0>([share = P{tensor.momentum}](P old, P latest, auto&) {
                return fma(share, latest - old, old);
              });
        } else if (tensor.role == protocol::Role::counter) {
          tensor.write(weights, [&](std::size_t) { return tensor.read(weights, 0) + 1; });
        }
      }
    }
  }

 private:
  static constexpr Stretches<G> trained{
      [](const protocol::Tensor& tensor) { return tensor.role == protocol::Role::trained; }};
  static constexpr Stretches<G> small_tensors{[](const protocol::Tensor& tensor) {
    return tensor.rank < 2 || !kernel::is_large(tensor.extent);
  }};

  TYPENET_NOINLINE void optimise(const auto& optimizer, T* weights, T* moments, std::uint64_t step,
                                 Member member) const {
    const auto [first, count] = member.slice(G::extent, line);
    for (const auto stretch : trained) {
      const std::size_t begin = std::clamp(stretch.begin, first, first + count);
      const std::size_t end = std::clamp(stretch.end, first, first + count);
      optimizer.update(
          Slots<T>{weights + begin, data() + begin, moments + begin, G::extent, end - begin}, step);
    }
  }

  /// The norm, computed on the gradients times `factor`. Short sums keep their precision.
  [[nodiscard]] double norm_times(double factor) const {
    constexpr std::size_t stretch = 1024;
    double total = 0;
    for (const auto [begin, end] : trained) {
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
  bool usable_ = false;
  bool doubtful_ = false;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
