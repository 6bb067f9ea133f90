// The optimisers, with PyTorch's formulas and defaults.
//
// An optimiser holds only its settings. The trainer stores its state, which is `moments` numbers
// for each weight. `check()` throws if a setting is invalid. `update(run, step)` calls
// `run.each(rule)`, where `rule(weight, gradient, moments)` works on packs, updates the moments in
// place and returns the new weight. Steps count from 1.
//
// Gradients and weights below 2^30, and first moments below 2^48, are called moderate. An optimiser
// may have `cannot_overflow(moderate_weights)`. It returns true if no result can overflow, in this
// step or later ones, while the gradients are moderate and the first moments start so. The update
// then skips its trial run on copies. Calling `moderate_weights()` tells whether the weights are
// moderate too. The proofs rest on one fact: adding less than 2^103 to a finite float never
// overflows.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <typenet/core/error.hpp>
#include <typenet/simd/exponential.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// A first moment is moderate below 2 to this power. That leaves room for SGD's momentum, which
/// adds up many moderate gradients.
inline constexpr int moderate_moment_exponent = 48;

/// `count` consecutive weights, with their gradients and moments. Moment m of weight i is
/// `moments[m * apart + i]`.
template <class T>
struct Slots {
  using Pack = simd::Pack<T>;

  T* weights;
  const T* gradients;
  T* moments;
  std::size_t apart;
  std::size_t count;

  template <std::size_t Moments>
  TYPENET_INLINE void each(auto rule) const {
    const Slots self = *this;  // A copy, which the stores below cannot change.
    // Backwards, to end with the weights that the next pass needs first still in the cache.
    for (std::size_t i = self.count; i > 0;) {
      i -= Pack::lanes;
      std::array<Pack, Moments> state;
      TYPENET_UNROLL
      for (std::size_t m = 0; m != Moments; ++m) {
        state[m] = Pack::load(self.moments + m * self.apart + i);
      }
      rule(Pack::load(self.weights + i), Pack::load(self.gradients + i), state)
          .store(self.weights + i);
      TYPENET_UNROLL
      for (std::size_t m = 0; m != Moments; ++m) {
        state[m].store(self.moments + m * self.apart + i);
      }
    }
  }
};

TYPENET_INLINE void expect_setting(const char* name, double value, double limit = 0) {
  if (!simd::is_finite(value) || value < 0 || (limit > 0 && value >= limit)) {
    fail("the optimiser's %s is %g, but must be at least 0 and %s", name, value,
         limit > 0 ? "below 1" : "finite");
  }
}

/// Raises `eps` to at least the smallest normal `T`. With an `eps` of 0, a weight whose gradient
/// has always been 0 would be updated by 0 / 0.
template <class T>
TYPENET_INLINE double above_zero(double eps) {
  return std::max(eps, static_cast<double>(std::numeric_limits<T>::min()));
}

/// Whether moment / eps is finite, and below 2^103 when multiplied by lr / `correction`, for any
/// moderate moment.
TYPENET_INLINE bool quotient_is_bounded(double lr, double eps, double correction = 1) {
  return eps >= 1e-15 && lr <= 1e16 * eps * correction;
}

/// Whether a moderate gradient is at most doubled by adding the weight decay to it.
TYPENET_INLINE bool decay_is_bounded(double weight_decay, auto moderate_weights) {
  return weight_decay == 0 || (weight_decay <= 1 && moderate_weights());
}

/// Returns a function that computes g + weight_decay * w. If the decay is 0 it returns g itself,
/// since 0 * w is NaN for an infinite weight, such as a bias that rules out a class.
template <simd::AnyPack P>
TYPENET_INLINE auto decayed(double weight_decay) {
  return [decays = weight_decay != 0, decay = P{weight_decay}](P w, P g) {
    return decays ? fma(decay, w, g) : g;
  };
}

/// Computes 1 - beta^step by repeated squaring, which is faster than `std::pow` and gives the same
/// bits on every platform.
TYPENET_INLINE double bias_correction(double beta, std::uint64_t step) {
  if (static_cast<double>(step) * (1 - beta) > simd::exp_negligible<double>) {
    return 1;
  }
  double power = 1;
  for (; step > 0; step /= 2, beta *= beta) {
    power *= std::array{1.0, beta}[step % 2];
  }
  return 1 - power;
}

inline void check_adam(const auto& adam) {
  expect_setting("lr", adam.lr);
  expect_setting("beta1", adam.beta1, 1);
  expect_setting("beta2", adam.beta2, 1);
  expect_setting("eps", adam.eps);
  expect_setting("weight_decay", adam.weight_decay);
}

/// Adam adds the decay to the gradient; AdamW, which is `Decoupled`, shrinks the weight itself.
template <bool Decoupled, class T>
TYPENET_INLINE void update_adam(const auto& adam, Slots<T> run, std::uint64_t step) {
  using P = simd::Pack<T>;
  const double root = sqrt(simd::Pack<double, 1>{bias_correction(adam.beta2, step)}).value;
  const P rate = -adam.lr * root / bias_correction(adam.beta1, step);
  const P eps = above_zero<T>(adam.eps * root);
  const P shrink = 1 - adam.lr * adam.weight_decay;
  const auto with_decay = decayed<P>(adam.weight_decay);
  const P fresh1 = 1 - adam.beta1;
  const P fresh2 = 1 - adam.beta2;
  const P beta2 = adam.beta2;
  run.template each<2>([=](P w, P g, auto& moments) {
    auto& [mean, square] = moments;
    g = Decoupled ? g : with_decay(w, g);
    mean = fma(fresh1, g - mean, mean);
    square = fma(fresh2 * g, g, beta2 * square);
    return fma(rate, mean / (sqrt(square) + eps), Decoupled ? w * shrink : w);
  });
}

}  // namespace detail

struct SGD {
  double lr = 1e-3;
  double momentum = 0;
  double weight_decay = 0;
  bool nesterov = false;

  static constexpr std::size_t moments = 1;

  void check() const {
    detail::expect_setting("lr", lr);
    detail::expect_setting("momentum", momentum);
    detail::expect_setting("weight_decay", weight_decay);
  }

  [[nodiscard]] bool cannot_overflow(auto moderate_weights) const {
    return lr <= 1e15 && momentum <= 0.9999 &&
           detail::decay_is_bounded(weight_decay, moderate_weights);
  }

  template <class T>
  TYPENET_INLINE void update(detail::Slots<T> run, std::uint64_t /*step*/) const {
    using P = detail::simd::Pack<T>;
    const P rate = -lr;
    const auto with_decay = detail::decayed<P>(weight_decay);
    if (momentum == 0) {
      run.template each<0>([=](P w, P g, auto&) { return fma(rate, with_decay(w, g), w); });
      return;
    }
    run.template each<1>([=, kept = P{momentum}, ahead = nesterov](P w, P g, auto& state) {
      g = with_decay(w, g);
      state[0] = fma(kept, state[0], g);
      return fma(rate, ahead ? fma(kept, state[0], g) : state[0], w);
    });
  }
};

struct Adam {
  double lr = 1e-3;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double eps = 1e-8;
  double weight_decay = 0;

  static constexpr std::size_t moments = 2;
  void check() const { detail::check_adam(*this); }
  [[nodiscard]] bool cannot_overflow(auto moderate_weights) const {
    return detail::quotient_is_bounded(lr, eps, 1 - beta1) &&
           detail::decay_is_bounded(weight_decay, moderate_weights);
  }
  TYPENET_INLINE void update(auto run, std::uint64_t step) const {
    detail::update_adam<false>(*this, run, step);
  }
};

struct AdamW {
  double lr = 1e-3;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double eps = 1e-8;
  double weight_decay = 0.01;

  static constexpr std::size_t moments = 2;
  void check() const { detail::check_adam(*this); }
  [[nodiscard]] bool cannot_overflow(auto /*moderate_weights*/) const {
    return detail::quotient_is_bounded(lr, eps, 1 - beta1) && lr * weight_decay <= 1;
  }
  TYPENET_INLINE void update(auto run, std::uint64_t step) const {
    detail::update_adam<true>(*this, run, step);
  }
};

struct RMSprop {
  double lr = 1e-2;
  double alpha = 0.99;
  double eps = 1e-8;

  static constexpr std::size_t moments = 1;

  void check() const {
    detail::expect_setting("lr", lr);
    detail::expect_setting("alpha", alpha, 1);
    detail::expect_setting("eps", eps);
  }

  [[nodiscard]] bool cannot_overflow(auto /*moderate_weights*/) const {
    return detail::quotient_is_bounded(lr, eps);
  }

  template <class T>
  TYPENET_INLINE void update(detail::Slots<T> run, std::uint64_t /*step*/) const {
    using P = detail::simd::Pack<T>;
    run.template each<1>([rate = P{-lr}, kept = P{alpha}, fresh = P{1 - alpha},
                          floor = P{detail::above_zero<T>(eps)}](P w, P g, auto& square) {
      square[0] = fma(fresh * g, g, kept * square[0]);
      return fma(rate, g / (sqrt(square[0]) + floor), w);
    });
  }
};

template <class O>
concept AnyOptimizer = requires(const O& optimizer) {
  { O::moments } -> std::convertible_to<std::size_t>;
  optimizer.lr;
  optimizer.check();
};

}  // namespace typenet::inline TYPENET_TARGET
