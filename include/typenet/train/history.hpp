#pragma once

#include <optional>
#include <vector>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET {

/// What a `fit` saw, one entry an epoch.
struct History {
  std::vector<double> loss;             ///< The mean over rows, each before its step.
  std::vector<double> validation_loss;  ///< Empty without validation data.
  /// The index of the least validation loss, or without one of the least loss.
  int best_epoch = 0;
  bool stopped_early = false;
};

/// What `fit` tells its callback after each epoch.
struct Epoch {
  int index;  ///< From 0.
  double loss;
  std::optional<double> validation_loss;
  double lr;          ///< That of the last step.
  bool stop = false;  ///< Set it to end the fit here.
};

}  // namespace typenet::inline TYPENET_TARGET
