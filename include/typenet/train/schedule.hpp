// Learning-rate schedules for `fit`. A schedule gives the factor on the optimiser's rate.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <typenet/core/error.hpp>

namespace typenet::inline TYPENET_TARGET::schedule {

/// How far a `fit` has come before a step.
struct Position {
  double epoch;  ///< From 0, with the fraction done.
  double step;   ///< The part of an epoch that a step is.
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

/// Falls along half a cosine to the factor `floor`, step by step.
struct Cosine {
  double floor = 0;

  double operator()(Position at) const {
    return floor + (1 - floor) * (1 + std::cos(std::numbers::pi * at.epoch / at.epochs)) / 2;
  }
};

struct Constant {
  double operator()(Position /*at*/) const { return 1; }
};

/// Another schedule, times a ramp that reaches 1 with the last step of `epochs`.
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
