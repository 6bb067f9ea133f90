// Training on all ranks of an MPI communicator, each with its own rows.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

#include <typenet/train/trainer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

inline void expect_success(int code) {
  if (code != MPI_SUCCESS) {
    fail("an MPI call failed with code %d", code);
  }
}

/// A duplicate of the caller's communicator. The caller may then free the original, and their
/// messages cannot be mixed up with the library's.
class Communicator {
 public:
  explicit Communicator(MPI_Comm ranks) {
    if (ranks == MPI_COMM_NULL) {
      fail("the communicator is MPI_COMM_NULL: this rank is not in the group that trains");
    }
    int size = 0;
    expect_success(MPI_Comm_size(ranks, &size));
    expect_success(MPI_Comm_rank(ranks, &rank_));
    counts_.resize(static_cast<std::size_t>(size));
    expect_success(MPI_Comm_dup(ranks, &ranks_));
  }

  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  /// This may run after `MPI_Finalize`, as it does for a local variable of `main`.
  ~Communicator() {
    if (int finalized = 0; MPI_Finalized(&finalized) == MPI_SUCCESS && finalized == 0) {
      MPI_Comm_free(&ranks_);
    }
  }

  template <class T>
  void sum(T* values, std::size_t count) const {
    expect_success(MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count),
                                 std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM,
                                 ranks_));
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void broadcast(int root, T* values, std::size_t count = 1) const {
    expect_success(MPI_Bcast(values, static_cast<int>(count * sizeof(T)), MPI_BYTE, root, ranks_));
  }

  /// Runs `work` and sends the count that it returns to every rank. If `work` throws on any rank,
  /// this throws the same `Error` on all of them. `work` must call `meet` before each collective
  /// call that it makes, or it would wait forever for a rank that has failed.
  void together(auto work) {
    stopped_ = false;
    std::int64_t count = failed;
    try {
      count = static_cast<std::int64_t>(work());
    } catch (const std::exception& error) {
      if (stopped_) {
        throw;
      }
      std::snprintf(message_.data(), message_.size(), "%s", error.what());
    } catch (...) {
      std::snprintf(message_.data(), message_.size(), "an exception of unknown type was thrown");
    }
    meet(count);
  }

  /// Exchanges `count` with all ranks. Throws on every rank if any of them sent `failed`.
  void meet(std::int64_t count = 0) {
    expect_success(MPI_Allgather(&count, 1, MPI_INT64_T, counts_.data(), 1, MPI_INT64_T, ranks_));
    if (const auto bad = std::ranges::find(counts_, failed); bad != counts_.end()) {
      const auto rank = static_cast<int>(bad - counts_.begin());
      stopped_ = true;
      broadcast(rank, &message_);
      fail("on rank %d, %s", rank, message_.data());
    }
  }

  /// Sums of the counts from the last `meet`: over the ranks before this one, and over all ranks.
  [[nodiscard]] std::size_t count_before() const { return count_up_to(counts_.begin() + rank_); }
  [[nodiscard]] std::size_t count_of_all() const { return count_up_to(counts_.end()); }

 private:
  static constexpr std::int64_t failed = -1;

  [[nodiscard]] std::size_t count_up_to(std::vector<std::int64_t>::const_iterator end) const {
    return static_cast<std::size_t>(std::reduce(counts_.begin(), end));
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  std::vector<std::int64_t> counts_;
  std::array<char, 400> message_{};
  bool stopped_ = false;  ///< Whether all ranks know of a failure already.
};

/// The MPI ranks as a `Team`. Construct it just after they have exchanged their row counts.
template <class T>
class RankTeam final : public protocol::Team<T> {
 public:
  explicit RankTeam(Communicator& ranks)
      : protocol::Team<T>{ranks.count_before(), ranks.count_of_all()}, ranks_{&ranks} {}

  void sum(T* values, std::size_t count) const override {
    ranks_->meet();
    ranks_->sum(values, count);
  }

 private:
  Communicator* ranks_;
};

}  // namespace detail

/// Makes the trainers of all ranks act as one trainer, whose batch is their rows in rank order.
/// Every rank must make the same calls, and each gets the same result or the same `Error`.
template <class Local>
class Distributed {
  using T = typename Local::T;
  using G = typename Local::G;
  using Batch = typename Local::Batch;
  using Weights = typename Local::Weights;
  using Mode = protocol::Mode;
  static_assert(2 * G::extent * sizeof(T) <= INT32_MAX,
                "MPI counts in int, which this network exceeds");

 public:
  /// Gives every rank the weights, optimiser and training state of rank 0. It duplicates the
  /// communicator, so the caller may free that.
  Distributed(Local& trainer, MPI_Comm ranks)
      : trainer_{&trainer}, ranks_{std::make_shared<detail::Communicator>(ranks)} {
    TrainingState<T> state = trainer.state();
    trainer.model().rewrite([this](T* packed) { ranks_->broadcast(0, packed, G::extent); });
    ranks_->broadcast(0, &trainer.optimizer());
    ranks_->broadcast(0, state.moments.data(), state.moments.size());
    ranks_->broadcast(0, &state.steps);
    ranks_->broadcast(0, &state.seed);
    trainer.restore(std::move(state));
  }

  /// As `Trainer::step`. A rank may have no rows, so long as some rank has.
  template <class X, class Y>
  T step(const X& inputs, const Y& targets, const Weights& weights = {}) {
    const T before = backward(inputs, targets, weights);
    return detail::reported_loss(before, trainer_->update());
  }

  /// Computes the gradients over all ranks' rows and stores them in each rank's trainer, ready for
  /// `clip_grad_norm` or `update`. Returns the loss.
  template <class X, class Y>
  T backward(const X& inputs, const Y& targets, const Weights& weights = {}) {
    return measure<Mode::training>(inputs, targets, weights);
  }

  template <class X, class Y>
  [[nodiscard]] T loss(const X& inputs, const Y& targets, const Weights& weights = {}) {
    return measure<Mode::inference>(inputs, targets, weights);
  }

 private:
  template <Mode M>
  T measure(const auto& inputs, const auto& targets, const Weights& weights) {
    auto& worker = trainer_->workers_.first();
    Batch batch;
    ranks_->together([&] {
      batch = Batch{inputs, targets, weights, detail::MayBeEmpty{}};
      detail::check_setting(trainer_->loss_);
      if constexpr (M == Mode::training) {
        trainer_->optimizer().check();
        detail::expect_set<G>(trainer_->model().packed().data());
        worker.reserve(batch.count());
      }
      return batch.count();
    });
    const detail::RankTeam<T> team{*ranks_};
    detail::expect_some(team.rows);
    if constexpr (M == Mode::training) {
      trainer_->expect_trainable(team.rows);
    }

    const detail::simd::FlushDenormals flush;
    const double scale = 1 / static_cast<double>(team.rows * Local::Objective::terms);
    double total = 0;
    ranks_->together([&] {
      total = worker.template measure<M>(trainer_->job(&team), trainer_->loss_,
                                         typename Local::Rows{batch}, scale);
      return 0;
    });
    ranks_->sum(&total, 1);
    const auto mean = static_cast<T>(total * scale);
    if constexpr (M == Mode::training) {
      ranks_->sum(worker.gradients.data(), G::extent);
      trainer_->threads_ = 1;
      return worker.gradients.end_pass(mean, worker.gradients.examine());
    }
    return mean;
  }

  Local* trainer_;
  std::shared_ptr<detail::Communicator> ranks_;  ///< Shared by copies of this object.
};

}  // namespace typenet::inline TYPENET_TARGET
