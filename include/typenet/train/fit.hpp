// The loop over epochs and batches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <typenet/core/random.hpp>
#include <typenet/core/threads.hpp>
#include <typenet/model/calibrate.hpp>
#include <typenet/train/history.hpp>
#include <typenet/train/progress.hpp>
#include <typenet/train/schedule.hpp>
#include <typenet/train/selection.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The third argument of `fit`. It refers to its data, and does not copy it.
template <class Batch, class Weights>
struct FitOptions {
  int epochs = 1;
  int batch_size = 32;
  bool shuffle = true;
  /// The seed for shuffling and dropout. If it is not given, the trainer keeps its current seed.
  std::optional<Seed> seed{};
  int threads = 1;
  /// `{inputs, targets}` or `{inputs, targets, weights}`, whose loss is taken after each epoch.
  Batch validation{};
  /// If above 0, `fit` stops after this many epochs without improvement, and leaves the model with
  /// the best epoch's weights. It watches the validation loss, or else the training loss.
  int patience = 0;
  /// The loss must fall by more than this to count as an improvement for `patience`.
  double min_delta = 0;
  /// Called before each step. The optimiser's learning rate is multiplied by the result.
  std::function<double(schedule::Position)> schedule{};
  /// If above 0, each step's gradients are clipped to this norm.
  double max_grad_norm = 0;
  /// Weights for the loss: one for each row, or one for each output value of each row.
  Weights weights{};
  /// Shows loss, speed and time left on the standard error stream.
  bool progress = false;
  std::function<void(Epoch&)> on_epoch{};
};

namespace detail {

template <class Trainer>
class Fit {
  using T = typename Trainer::T;
  using G = typename Trainer::G;
  using Batch = typename Trainer::Batch;

 public:
  /// Refuses bad options before anything changes.
  Fit(Trainer& trainer, const Batch& data, const typename Trainer::Options& options)
      : trainer_{trainer}, data_{data}, options_{options} {
    expect_at_least("epochs", options.epochs, 0);
    expect_at_least("batch_size", options.batch_size, 1);
    expect_at_least("patience", options.patience, 0);
    expect_at_least("min_delta", options.min_delta, 0);
    expect_at_least("max_grad_norm", options.max_grad_norm, 0);
    checked(Threads{options.threads});
    if (options.shuffle && data.count() > UINT32_MAX) {
      fail("cannot shuffle %zu rows: the most is %u", data.count(), unsigned{UINT32_MAX});
    }
    check_setting(trainer.loss_);
    trainer.optimizer().check();
    trainer.expect_trainable(size_);
    if (options.schedule && options.epochs > 0) {
      expect_at_least("schedule factor", options.schedule(position(0, 0)), 0);
    }
  }

  History run() {
    trainer_.model().rewrite([this](T* weights) {
      calibrate<G>(weights, data_.inputs, data_.targets, Refit::unset, data_.weights);
    });
    trainer_.state_.seed = options_.seed.value_or(trainer_.state_.seed);
    if (options_.shuffle) {
      order_ = Buffer<std::uint32_t>{data_.count() + look_ahead};
    }
    if (options_.progress) {
      progress_.emplace(options_.epochs, data_.count());
    }

    const BorrowedThreads borrowed{trainer_, options_.threads};

    History history;
    double least = 0;
    double to_beat = 0;
    for (int index = 0, gained = 0; index < options_.epochs && !history.stopped_early; ++index) {
      Epoch epoch = train(index);
      history.loss.push_back(epoch.loss);
      if (options_.validation.count() > 0) {
        history.validation_loss.push_back(epoch.validation_loss.emplace(validate(index)));
      }
      const double score = epoch.validation_loss.value_or(epoch.loss);
      if (index == 0 || score < least) {
        least = score;
        history.best_epoch = index;
        keep_best();
      }
      if (index == 0 || score < to_beat) {
        to_beat = score - options_.min_delta;
        gained = index;
      }
      if (options_.on_epoch) {
        options_.on_epoch(epoch);
      }
      const bool last = index + 1 == options_.epochs;
      history.stopped_early =
          !last && (epoch.stop || (options_.patience > 0 && index - gained >= options_.patience));
      if (progress_) {
        progress_->after(epoch, last || history.stopped_early);
      }
    }
    restore_best();
    return history;
  }

 private:
  /// Restores the learning rate that a schedule changed, even if the epoch ends in an exception.
  struct Rate {
    double& current;
    double base = current;

    explicit Rate(double& lr) : current{lr} {}
    Rate(const Rate&) = delete;
    Rate& operator=(const Rate&) = delete;
    ~Rate() { current = base; }
  };

  /// Raises the trainer's thread count to `options.threads`, if that is more, until the fit ends.
  struct BorrowedThreads {
    Trainer& trainer;
    std::size_t before = trainer.workers_.size();

    BorrowedThreads(Trainer& whose, int threads) : trainer{whose} {
      trainer.workers_.resize(std::max(before, static_cast<std::size_t>(threads)));
    }
    BorrowedThreads(const BorrowedThreads&) = delete;
    BorrowedThreads& operator=(const BorrowedThreads&) = delete;
    ~BorrowedThreads() { trainer.workers_.shrink(before); }
  };

  static void expect_at_least(const char* name, double value, double least) {
    if (!simd::is_finite(value) || value < least) {
      fail("fit's %s is %g, but must be at least %g", name, value, least);
    }
  }

  void keep_best() {
    if (options_.patience > 0) {
      const auto weights = trainer_.model().packed();
      best_.assign(weights.begin(), weights.end());
    }
  }

  /// Gives the model the weights that `keep_best` saved, if any. This also runs before `fit` throws
  /// for a loss that is not finite, so that a run that diverges keeps its best epoch.
  void restore_best() const {
    trainer_.model().rewrite([this](T* weights) { std::ranges::copy(best_, weights); });
  }

  [[nodiscard]] schedule::Position position(int epoch, std::size_t batch) const {
    const auto batches = static_cast<double>(batches_);
    return {epoch + static_cast<double>(batch) / batches, 1 / batches, options_.epochs};
  }

  Epoch train(int epoch) {
    if (options_.shuffle) {
      Random{trainer_.state_.seed, 2 * trainer_.state_.steps + 1}.permute(
          {order_.data(), data_.count()});
    }
    const Rate rate{trainer_.optimizer().lr};
    double total = 0;
    for (std::size_t batch = 0; batch < batches_; ++batch) {
      const std::size_t first = batch * size_;
      const std::size_t count = batch + 1 < batches_ ? size_ : data_.count() - first;
      if (options_.schedule) {
        rate.current = rate.base * options_.schedule(position(epoch, batch));
      }
      const T loss = trainer_.step_on({data_, count, first, order_.data()}, options_.max_grad_norm);
      if (!simd::is_finite(loss)) {
        restore_best();
        fail(
            "the loss, its gradients or their update are not finite in epoch %d, batch %zu "
            "(counting from 1), so that step was not taken",
            epoch + 1, batch + 1);
      }
      total += static_cast<double>(loss) * static_cast<double>(count);
      if (progress_) {
        progress_->during(epoch, first + count, total / static_cast<double>(first + count));
      }
    }
    return {epoch, total / static_cast<double>(data_.count()), {}, rate.current};
  }

  [[nodiscard]] double validate(int epoch) const {
    const T loss = trainer_.template measure<protocol::Mode::inference>({options_.validation});
    if (!simd::is_finite(loss)) {
      restore_best();
      fail("the validation loss is not finite after epoch %d (counting from 1)", epoch + 1);
    }
    return static_cast<double>(loss);
  }

  Trainer& trainer_;
  Batch data_;
  const typename Trainer::Options& options_;
  std::size_t size_ =
      std::min(static_cast<std::size_t>(std::max(options_.batch_size, 1)), data_.count());
  /// `BatchNorm` cannot train on one row, so with it a single leftover row joins the last batch.
  std::size_t batches_ =
      divide_up(data_.count() - (G::needs_two_rows && data_.count() % size_ == 1 ? 1 : 0), size_);
  Buffer<std::uint32_t> order_;
  std::vector<T> best_;
  std::optional<Progress> progress_;
};

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
