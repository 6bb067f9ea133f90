// One update of a network: the optimiser changes the weights, and running statistics, such as
// BatchNorm's, move towards those of the latest batch.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <typenet/core/threads.hpp>
#include <typenet/simd/denormals.hpp>
#include <typenet/train/gradients.hpp>
#include <typenet/train/optimizers.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// An update writes in place, so it cannot be undone if it overflows half way. Nearly always
/// `cannot_overflow` proves that it will not. Otherwise `stays_finite` tries the update on copies.
template <class G, class T, AnyOptimizer Optimizer>
struct Update {
  using P = simd::Pack<T>;

  const Optimizer& optimizer;
  const T* gradients;
  T* moments;
  std::uint64_t step;

  /// Whether the optimiser guarantees a finite result, provided that the gradients and first
  /// moments are moderate. optimizers.hpp defines that word.
  [[nodiscard]] TYPENET_INLINE bool cannot_overflow(const T* weights) const {
    const auto moderate_weights = [weights] {
      return all_trained_below<kernel::moderate_exponent>(weights);
    };
    if constexpr (requires { optimizer.cannot_overflow(moderate_weights); }) {
      return optimizer.cannot_overflow(moderate_weights);
    }
    return false;
  }

  [[nodiscard]] bool first_moments_are_moderate() const {
    return Optimizer::moments == 0 || all_trained_below<moderate_moment_exponent>(moments);
  }

  /// Whether every value that `apply` would change stays finite. This works on copies.
  [[nodiscard]] TYPENET_COLD bool stays_finite(const T* weights) const {
    constexpr std::size_t most = 256;
    const simd::FlushDenormals flush;
    for (const protocol::Tensor& tensor : G::tensors) {
      if (tensor.frozen) {
        continue;
      }
      const bool trained = tensor.role == protocol::Role::trained;
      const std::size_t end = tensor.offset + tensor.extent;
      for (std::size_t first = tensor.offset; first < end; first += most) {
        const std::size_t count = std::min(most, end - first);
        std::array<T, (1 + Optimizer::moments) * most> copy{};  // The weights, then each moment.
        std::copy_n(weights + first, count, copy.data());
        for (std::size_t m = 0; trained && m != Optimizer::moments; ++m) {
          std::copy_n(moments + m * G::extent + first, count, copy.data() + (1 + m) * most);
        }
        if (trained) {
          optimise(copy.data(), gradients + first, copy.data() + most, most, count);
        } else if (tensor.role == protocol::Role::running) {
          follow(copy.data(), gradients + first, count, tensor.momentum);
        }
        // A weight that was already infinite and is unchanged has not overflowed. It may be a bias
        // that rules out a class.
        const auto acceptable = [](T after, T before) {
          using One = simd::Pack<T, 1>;
          return simd::is_finite(after) || One{after}.bits() == One{before}.bits();
        };
        if (!simd::all_finite<P>(copy.data(), copy.size()) &&
            !(std::equal(copy.data(), copy.data() + count, weights + first, acceptable) &&
              simd::all_finite<P>(copy.data() + most, copy.size() - most))) {
          return false;
        }
      }
    }
    return true;
  }

  /// If `flushes` is true, each thread treats subnormal numbers as zero while it updates.
  TYPENET_INLINE void apply(T* weights, std::size_t threads, bool flushes) const {
    in_parallel(threads, Waits::no, [&](Member member) {
      const simd::FlushDenormals flush{flushes};
      const auto [first, count] = member.slice(G::extent, line);
      for (const auto stretch : trained_stretches<G>) {
        const std::size_t begin = std::clamp(stretch.begin, first, first + count);
        const std::size_t end = std::clamp(stretch.end, first, first + count);
        optimise(weights + begin, gradients + begin, moments + begin, G::extent, end - begin);
      }
    });
    if constexpr (values_with(protocol::Role::running, G::tensors) +
                      values_with(protocol::Role::counter, G::tensors) >
                  0) {
      const simd::FlushDenormals flush{flushes};
      for (const protocol::Tensor& tensor : G::tensors) {
        if (tensor.role == protocol::Role::running && !tensor.frozen) {
          follow(weights + tensor.offset, gradients + tensor.offset, tensor.extent,
                 tensor.momentum);
        } else if (tensor.role == protocol::Role::counter && !tensor.frozen) {
          tensor.write(weights, [&](std::size_t) { return tensor.read(weights, 0) + 1; });
        }
      }
    }
  }

 private:
  /// Takes the fields of `Slots` one by one, so that they are passed in registers.
  TYPENET_NOINLINE void optimise(T* weights, const T* slopes, T* state, std::size_t apart,
                                 std::size_t count) const {
    optimizer.update(Slots<T>{weights, slopes, state, apart, count}, step);
  }

  /// Computes running += momentum * (batch - running). The batch's statistics are stored in the
  /// array of gradients, at the place of the running ones.
  static void follow(T* running, const T* batch, std::size_t count, double momentum) {
    Slots<T>{running, batch, nullptr, 0, count}.template each<0>(
        [share = P{momentum}](P old, P latest, auto&) { return fma(share, latest - old, old); });
  }

  template <int Exponent>
  static bool all_trained_below(const T* values) {
    return trained_stretches<G>.template all_below<Exponent>(values);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
