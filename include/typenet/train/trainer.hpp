#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <typenet/model/model.hpp>
#include <typenet/simd/denormals.hpp>
#include <typenet/train/arguments.hpp>
#include <typenet/train/fit.hpp>
#include <typenet/train/update.hpp>
#include <typenet/train/worker_pool.hpp>

namespace typenet::inline TYPENET_TARGET {

/// What a trainer remembers beside its optimiser's settings, and so what a checkpoint holds.
template <class T>
struct TrainingState {
  detail::Buffer<T> moments;  ///< An array like `model.packed()` for each moment.
  std::uint64_t steps = 0;    ///< The updates made.
  Seed seed{};                ///< The last seed given to `fit`, for shuffles and dropout.
};

template <class Local>
class Distributed;

/// Trains a model, which must outlive it. It owns the gradients, the optimiser and the workspace.
template <class M, class L, class Optimizer>
class Trainer {
  using T = typename M::Scalar;
  using Net = typename M::Net;
  using G = typename M::Graph;
  using Objective = detail::Objective<L, G>;
  using Weights = detail::Weights<T, G::outputs>;
  using Batch = detail::Batch<T, G::inputs, G::outputs, Objective::targets>;
  using Rows = detail::Selection<Batch>;
  using Mode = protocol::Mode;

  static_assert(sizeof(detail::Misfit<L, Net>) > 0);
  static constexpr bool valid =
      detail::ValidNetwork<Net> && std::same_as<detail::Misfit<L, Net>, detail::NoMistake>;
  static constexpr bool has_loss = !std::same_as<L, NoLoss>;
  template <class X>
  using LossCheck = std::conditional_t<has_loss, int, compile_error::MissingLoss<X>>;

 public:
  using Options = FitOptions<Batch, Weights>;

  Trainer(M& model, L loss, Optimizer optimizer)
      : model_{&model}, loss_{loss}, optimizer_{optimizer} {
    optimizer_.check();
  }

  /// A trainer for `forward` and `backward_from` only.
  Trainer(M& model, Optimizer optimizer)
    requires(!has_loss)
      : Trainer{model, L{}, optimizer} {}

  /// A temporary would not outlive the trainer.
  Trainer(M&&, L, Optimizer) = delete;
  Trainer(M&&, Optimizer) = delete;

  /// One update on these rows. Returns their loss before it. If the loss, a gradient or anything
  /// that the update would write is not finite, nothing changes, and the result is not finite.
  template <class X, class Y>
  T step(const X& inputs, const Y& targets, const Weights& weights = {}) {
    static_assert(sizeof(LossCheck<X>) > 0);
    if constexpr (valid && has_loss) {
      return step_on({Batch{inputs, targets, weights}}, 0);
    }
    return 0;
  }

  /// Returns the loss and leaves its gradients, in place of the last ones.
  template <class X, class Y>
  T backward(const X& inputs, const Y& targets, const Weights& weights = {}) {
    static_assert(sizeof(LossCheck<X>) > 0);
    if constexpr (valid && has_loss) {
      const detail::simd::FlushDenormals flush{workers_.alone()};
      return backward_on({Batch{inputs, targets, weights}});
    }
    return 0;
  }

  /// The loss in evaluation mode. It changes nothing, but two calls must not overlap.
  template <class X, class Y>
  [[nodiscard]] T loss(const X& inputs, const Y& targets, const Weights& weights = {}) const {
    static_assert(sizeof(LossCheck<X>) > 0);
    if constexpr (valid && has_loss) {
      return measure<Mode::inference>({Batch{inputs, targets, weights}});
    }
    return 0;
  }

  template <class X, class Y>
  History fit(const X& inputs, const Y& targets, const Options& options = {}) {
    static_assert(sizeof(LossCheck<X>) > 0);
    if constexpr (valid && has_loss) {
      return detail::Fit<Trainer>{*this, Batch{inputs, targets, options.weights}, options}.run();
    }
    return {};
  }

  /// The outputs in training mode, for a loss that is computed elsewhere.
  template <class X, class Y>
  void forward(const X& inputs, Y&& outputs) {
    if constexpr (valid) {
      const auto from =
          detail::as_rows<const T, G::inputs, compile_error::InputWidth>(inputs, "inputs");
      const auto to =
          detail::as_rows<T, G::outputs, compile_error::OutputWidth>(outputs, "outputs");
      detail::same_row_count<X, G::inputs, Y, G::outputs>();
      detail::expect_apart(from, to, "outputs");
      expect_trainable(from.count);
      const detail::simd::FlushDenormals flush;
      workers_.first().forward(job(), from, to);
    }
  }

  /// Leaves the gradients of a loss that has these gradients at the outputs. Nothing is averaged.
  /// Throws if they are not finite.
  template <class X, class Dy>
  void backward_from(const X& inputs, const Dy& output_gradients) {
    backward_from(inputs, output_gradients, detail::kernel::Discard{});
  }

  template <class X, class Dy, class Dx>
  void backward_from(const X& inputs, const Dy& output_gradients, Dx&& input_gradients) {
    static_assert(!detail::IsRule<L>, "Step has no slope, so no gradient passes through it");
    if constexpr (valid) {
      const auto from =
          detail::as_rows<const T, G::inputs, compile_error::InputWidth>(inputs, "inputs");
      const auto dy = detail::as_rows<const T, G::outputs, compile_error::OutputWidth>(
          output_gradients, "output gradients");
      detail::same_row_count<X, G::inputs, Dy, G::outputs>();
      detail::expect_rows(from.count, dy.count, "output gradients");
      if constexpr (detail::kernel::Wanted<std::remove_cvref_t<Dx>>) {
        const auto dx = detail::as_rows<T, G::inputs, compile_error::InputWidth>(input_gradients,
                                                                                 "input gradients");
        detail::same_row_count<X, G::inputs, Dx, G::inputs>();
        detail::expect_apart(from, dx, "input gradients");
        detail::expect_apart(dy, dx, "input gradients");
        backward_through(from, dy, dx);
      } else {
        backward_through(from, dy, detail::kernel::Discard{});
      }
    }
  }

  template <Literal Name>
  [[nodiscard]] auto gradient() const {
    static_assert(sizeof(typename detail::Lookup<Net, Name>::Check) > 0);
    return detail::view_tensor<Net, G, Name>(gradients().data());
  }

  /// Scales the gradients down to that norm. Returns the norm before.
  T clip_grad_norm(double max) { return static_cast<T>(gradients().clip(max)); }

  /// Applies the gradients left, once, and returns true. It changes nothing and returns false if
  /// there are none, or if they or anything that it would write is not finite.
  bool update() {
    optimizer_.check();
    const detail::simd::FlushDenormals flush{workers_.alone()};
    return apply();
  }

  /// Lets `step`, `backward`, `loss` and `update` use up to this many threads. It allocates.
  void use(Threads threads) { workers_.resize(detail::checked(threads)); }

  /// Makes room for `BatchNorm` to take batches of this many rows without allocating.
  void reserve(std::size_t rows) { workers_.reserve(rows); }

  [[nodiscard]] Optimizer& optimizer() { return optimizer_; }
  [[nodiscard]] const Optimizer& optimizer() const { return optimizer_; }
  [[nodiscard]] M& model() const { return *model_; }
  [[nodiscard]] const TrainingState<T>& state() const { return state_; }

  /// Goes on from another state, of the same size, with no gradients left to apply.
  void restore(TrainingState<T> state) {
    if (state.moments.size() != state_.moments.size()) {
      detail::fail("the state has %zu moments but this trainer has %zu", state.moments.size(),
                   state_.moments.size());
    }
    state_ = std::move(state);
    moments_known_moderate_ = false;
    gradients().drop();
  }

 private:
  friend detail::Fit<Trainer>;
  friend Distributed<Trainer>;

  [[nodiscard]] detail::Gradients<G, T>& gradients() const { return workers_.first().gradients; }

  [[nodiscard]] detail::Job<T> job(const protocol::Team<T>* team = nullptr) const {
    return {model_->packed().data(), detail::Random{state_.seed, 2 * state_.steps}.next(), team};
  }

  static void expect_trainable(std::size_t rows) {
    detail::expect_some(rows);
    if (G::needs_two_rows && rows == 1) {
      detail::fail("BatchNorm cannot train on a batch of one row");
    }
  }

  template <Mode In>
  T measure(const Rows& batch) const {
    detail::check_setting(loss_);
    return workers_.template measure<In>(job(), loss_, batch);
  }

  T backward_on(const Rows& batch) {
    expect_trainable(batch.count);
    detail::expect_set<G>(model_->packed().data());
    threads_ = workers_.threads_for(batch.count);
    return measure<Mode::training>(batch);
  }

  /// With `max_norm` above 0, clips the gradients.
  T step_on(const Rows& batch, double max_norm) {
    optimizer_.check();
    const detail::simd::FlushDenormals flush{workers_.alone()};
    const T loss = backward_on(batch);
    if (max_norm > 0) {
      gradients().clip(max_norm);
    }
    return detail::reported_loss(loss, apply());
  }

  bool apply() {
    detail::Gradients<G, T>& left = gradients();
    if (!left.usable()) {
      return false;
    }
    const detail::Update<G, T, Optimizer> update{optimizer_, left.data(), state_.moments.data(),
                                                 state_.steps + 1};
    const T* const before = model_->packed().data();
    const bool bounded =
        left.moderate() && moments_known_moderate_ && update.cannot_overflow(before);
    left.drop();
    if (!bounded && !update.stays_finite(before)) {
      return false;
    }
    model_->rewrite([&](T* weights) { update.apply(weights, threads_, !workers_.alone()); });
    moments_known_moderate_ = bounded || update.first_moments_are_moderate();
    ++state_.steps;
    return true;
  }

  void backward_through(RowView<const T, G::inputs> inputs, RowView<const T, G::outputs> dy,
                        auto dx) {
    expect_trainable(inputs.count);
    detail::expect_set<G>(model_->packed().data());
    const detail::simd::FlushDenormals flush;
    threads_ = 1;
    workers_.first().backward_from(job(), inputs, dy, dx);
    gradients().end_pass(0, gradients().examine_as_left());
    if (!gradients().usable()) {
      detail::fail(
          "backward_from gave gradients that are not finite, so there are none to update with: "
          "check the inputs and the output gradients for NaN, infinity and very large values");
    }
  }

  M* model_;
  L loss_;
  Optimizer optimizer_;
  TrainingState<T> state_{detail::Buffer<T>{Optimizer::moments * G::extent}};
  mutable detail::WorkerPool<G, T, L> workers_;
  std::size_t threads_ = 1;  ///< How many the last batch used.
  bool moments_known_moderate_ = true;
};

template <class M, class L, class Optimizer>
Trainer(M&, L, Optimizer) -> Trainer<M, L, Optimizer>;
template <class M, class Optimizer>
Trainer(M&, Optimizer) -> Trainer<M, NoLoss, Optimizer>;

}  // namespace typenet::inline TYPENET_TARGET
