#pragma once

#include <optional>
#include <vector>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The result of `fit`. Each vector has one entry for each epoch that ran.
struct History {
  /// The mean training loss. Each batch is measured before its own update.
  std::vector<double> loss;
  std::vector<double> validation_loss;  ///< Empty without validation data.
  /// The epoch, counted from 0, with the lowest validation loss. Without validation data it is the
  /// epoch with the lowest training loss.
  int best_epoch = 0;
  bool stopped_early = false;
};

/// What `fit` tells its callback after each epoch.
struct Epoch {
  int index;  ///< From 0.
  double loss;
  std::optional<double> validation_loss;
  double lr;          ///< The learning rate of the epoch's last step.
  bool stop = false;  ///< Set it to end the fit here.
};

}  // namespace typenet::inline TYPENET_TARGET
