// A worker for each thread, and how they divide a batch and join their results.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <typenet/core/threads.hpp>
#include <typenet/simd/denormals.hpp>
#include <typenet/train/thread_team.hpp>
#include <typenet/train/worker.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// After a training pass, the first worker holds the sum of all the workers' gradients.
template <class G, class T, class L>
class WorkerPool {
  using Choice = typename Worker<G, T, L>::Choice;

 public:
  WorkerPool() = default;
  WorkerPool(const WorkerPool&) = default;
  WorkerPool(WorkerPool&&) noexcept = default;
  WorkerPool& operator=(const WorkerPool&) = default;
  ~WorkerPool() = default;

  /// The default would empty a pool that is moved onto itself.
  WorkerPool& operator=(WorkerPool&& other) noexcept {
    threads_ = std::exchange(other.threads_, {});
    board_ = std::exchange(other.board_, {});
    reserved_ = other.reserved_;
    return *this;
  }

  [[nodiscard]] Worker<G, T, L>& first() {
    expect_present();
    return threads_.front().worker;
  }
  [[nodiscard]] std::size_t size() const { return threads_.size(); }

  /// Whether the pool has only one thread. In that case the caller turns on `FlushDenormals`, once
  /// for a whole step. Otherwise each thread turns it on for itself, because a thread that was
  /// started while the caller had it on would inherit the setting and keep it for good.
  [[nodiscard]] bool alone() const { return size() == 1; }

  /// How many threads to use for `rows` rows. A small batch does not repay the cost of them all.
  [[nodiscard]] std::size_t threads_for(std::size_t rows) const {
    expect_present();
    return Choice::threads(size(), rows);
  }

  void resize(std::size_t threads) {
    expect_present();
    board_.resize(std::max(threads, board_.size()));
    threads_.resize(threads);
    reserve(reserved_);
  }

  void shrink(std::size_t threads) noexcept {
    while (threads_.size() > threads) {
      threads_.pop_back();
    }
  }

  void reserve(std::size_t rows) {
    for (PerThread& own : threads_) {
      own.worker.reserve(rows);
    }
    reserved_ = std::max(reserved_, rows);
  }

  /// Returns the mean loss. In training mode it also leaves the gradients in the first worker, and
  /// records whether they are usable for an update.
  template <protocol::Mode M>
  T measure(const Job<T>& job, const L& loss, const auto& batch) {
    constexpr bool training = M == protocol::Mode::training;
    const std::size_t rows = batch.count;
    const double scale = 1 / static_cast<double>(rows * Objective<L, G>::terms);
    const std::size_t threads = threads_for(rows);
    for (std::size_t rank = 0; rank < threads; ++rank) {
      threads_[rank].worker.reserve(training ? rows : 0);  // Allocate before the threads start.
      threads_[rank].total = 0;
      threads_[rank].magnitude = Magnitude::moderate;
    }
    in_parallel(threads, Waits::yes, [&](Member member) {
      const simd::FlushDenormals flush{training && !alone()};
      PerThread& own = threads_[member.rank];
      const auto [begin, count] = member.slice(rows, Choice::Many::group);
      const ThreadTeam<T> team{member, board_.data(), begin, rows};
      const Job<T> part{job.weights, job.key, member.size > 1 ? &team : nullptr};
      own.total = own.worker.template measure<M>(part, loss, batch.part(begin, count), scale);
      if constexpr (training) {
        if (member.size > 1) {
          team.sum_slice(own.worker.gradients.data(), G::extent, 1);
          own.magnitude = first().gradients.examine(member);
        } else {
          own.magnitude = first().gradients.examine_as_left();
        }
      } else if (member.size > 1) {
        member.barrier->wait();  // `Waits` requires a last wait. In training, `sum_slice` has it.
      }
    });
    double total = 0;
    Magnitude magnitude = Magnitude::moderate;
    for (std::size_t rank = 0; rank < threads; ++rank) {
      total += threads_[rank].total;
      magnitude = std::max(magnitude, threads_[rank].magnitude);
    }
    const auto mean = static_cast<T>(total * scale);
    return training ? first().gradients.end_pass(mean, magnitude) : mean;
  }

 private:
  void expect_present() const {
    if (threads_.empty()) {
      fail("this trainer was moved from");
    }
  }

  struct alignas(cache_line) PerThread {
    Worker<G, T, L> worker;
    double total = 0;
    Magnitude magnitude = Magnitude::moderate;
  };

  std::vector<PerThread> threads_ = std::vector<PerThread>(1);
  std::vector<T*> board_;
  std::size_t reserved_ = 0;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
