// Learning-rate schedules for `fit`. A schedule is called before each step, and returns the number
// by which the optimiser's learning rate is multiplied.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <typenet/core/error.hpp>

namespace typenet::inline TYPENET_TARGET::schedule {

/// How far a `fit` has come before a step.
struct Position {
  double epoch;  ///< The epochs done so far: 2.5 is halfway through the third.
  double step;   ///< The length of one step in epochs: 0.1 if an epoch has ten batches.
  int epochs;
};

/// Multiplies the rate by `gamma` every so many epochs.
struct StepDecay {
  int every = 1;
  double gamma = 0.1;

  double operator()(Position at) const {
    if (every < 1) {
      detail::fail("StepDecay's every must be at least 1, not %d", every);
    }
    return std::pow(gamma, std::floor(at.epoch / every));
  }
};

/// Lowers the rate from its full value to `floor` times that, along half a cosine that spans the
/// whole fit. The rate changes at every step.
struct Cosine {
  double floor = 0;

  double operator()(Position at) const {
    return floor + (1 - floor) * (1 + std::cos(std::numbers::pi * at.epoch / at.epochs)) / 2;
  }
};

struct Constant {
  double operator()(Position /*at*/) const { return 1; }
};

/// Raises the rate linearly to its full value, which it reaches at the last step of the first
/// `epochs`. Pass a second schedule as `then` to multiply it by.
template <class Then = Constant>
struct WarmUp {
  double epochs = 1;
  Then then{};

  double operator()(Position at) const {
    return (at.epoch + at.step < epochs ? (at.epoch + at.step) / epochs : 1) * then(at);
  }
};

WarmUp(double) -> WarmUp<>;
template <class Then>
WarmUp(double, Then) -> WarmUp<Then>;

}  // namespace typenet::inline TYPENET_TARGET::schedule
