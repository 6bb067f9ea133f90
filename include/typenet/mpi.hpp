// Training on all ranks of an MPI communicator, each with its own rows.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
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

template <class T>
void sum_over(MPI_Comm ranks, T* values, std::size_t count) {
  expect_success(MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count),
                               std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM, ranks));
}

template <class T>
  requires std::is_trivially_copyable_v<T>
void broadcast(MPI_Comm ranks, int root, T* values, std::size_t count = 1) {
  expect_success(MPI_Bcast(values, static_cast<int>(count * sizeof(T)), MPI_BYTE, root, ranks));
}

template <class T>
class RankTeam final : public protocol::Team<T> {
 public:
  RankTeam(MPI_Comm ranks, std::size_t first, std::size_t all)
      : protocol::Team<T>{first, all}, ranks_{ranks} {}

  void sum(T* values, std::size_t count) const override { sum_over(ranks_, values, count); }

 private:
  MPI_Comm ranks_;
};

}  // namespace detail

/// Makes a trainer on each rank act as one trainer on all their rows, in the order of the ranks.
/// Every member is collective, and every rank gets the same result or the same `Error`.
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
  /// Gives every rank the weights, optimiser and training state of rank 0.
  Distributed(Local& trainer, MPI_Comm ranks) : trainer_{&trainer}, ranks_{ranks} {
    int size = 0;
    detail::expect_success(MPI_Comm_size(ranks, &size));
    detail::expect_success(MPI_Comm_rank(ranks, &rank_));
    counts_.resize(static_cast<std::size_t>(size));

    TrainingState<T> state = trainer.state();
    trainer.model().rewrite([ranks](T* packed) { detail::broadcast(ranks, 0, packed, G::extent); });
    detail::broadcast(ranks, 0, &trainer.optimizer());
    detail::broadcast(ranks, 0, state.moments.data(), state.moments.size());
    detail::broadcast(ranks, 0, &state.steps);
    detail::broadcast(ranks, 0, &state.seed);
    trainer.restore(std::move(state));
  }

  /// As `Trainer::step`. A rank may have no rows, so long as some rank has.
  template <class X, class Y>
  T step(const X& inputs, const Y& targets, const Weights& weights = {}) {
    const T before = backward(inputs, targets, weights);
    trainer_->update();
    return before;
  }

  /// Leaves the whole batch's gradients in each rank's trainer, to clip or to `update` with.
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
    auto& worker = trainer_->crew_.first();
    Batch batch;
    const detail::RankTeam<T> team = agree([&] {
      batch = Batch{inputs, targets, weights, detail::MayBeEmpty{}};
      detail::check_setting(trainer_->loss_);
      if constexpr (M == Mode::training) {
        trainer_->optimizer().check();
        detail::expect_set<G>(trainer_->model().packed().data());
        worker.reserve(batch.count());
      }
      return batch.count();
    });
    detail::expect_some(team.rows);
    if constexpr (M == Mode::training) {
      trainer_->expect_trainable(team.rows);
    }

    const simd::FlushDenormals flush;
    const double scale = 1 / static_cast<double>(team.rows * Local::Objective::terms);
    double total = worker.template measure<M>(trainer_->job(&team), trainer_->loss_,
                                              typename Local::Rows{batch}, scale);
    detail::sum_over(ranks_, &total, 1);
    const auto mean = static_cast<T>(total * scale);
    if constexpr (M == Mode::training) {
      team.sum(worker.gradients.data(), G::extent);
      trainer_->threads_ = 1;
      return worker.gradients.end_pass(mean, worker.gradients.finite());
    }
    return mean;
  }

  /// Shares each rank's count of rows; or if `prepare` throws on any, throws that on all.
  detail::RankTeam<T> agree(auto prepare) {
    std::int64_t count = -1;
    std::array<char, 400> message{};
    try {
      count = static_cast<std::int64_t>(prepare());
    } catch (const std::exception& fault) {
      std::snprintf(message.data(), message.size(), "%s", fault.what());
    }
    detail::expect_success(
        MPI_Allgather(&count, 1, MPI_INT64_T, counts_.data(), 1, MPI_INT64_T, ranks_));
    if (const auto bad = std::ranges::find(counts_, -1); bad != counts_.end()) {
      const auto rank = static_cast<int>(bad - counts_.begin());
      detail::broadcast(ranks_, rank, &message);
      detail::fail("on rank %d, %s", rank, message.data());
    }
    const auto rows_before = [this](auto end) {
      return static_cast<std::size_t>(std::reduce(counts_.begin(), end));
    };
    return {ranks_, rows_before(counts_.begin() + rank_), rows_before(counts_.end())};
  }

  Local* trainer_;
  MPI_Comm ranks_;
  int rank_ = 0;
  std::vector<std::int64_t> counts_;
};

}  // namespace typenet::inline TYPENET_TARGET
