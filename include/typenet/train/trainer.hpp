#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <typenet/model/model.hpp>
#include <typenet/simd/denormals.hpp>
#include <typenet/train/fit.hpp>
#include <typenet/train/gradients.hpp>
#include <typenet/train/objective.hpp>
#include <typenet/train/workspace.hpp>

namespace typenet::inline TYPENET_TARGET {

/// What a trainer remembers beside its optimiser's settings, and so what a checkpoint holds.
template <class T>
struct TrainingState {
  detail::Buffer<T> moments;  ///< The optimiser's: one array like `model.packed()` for each.
  std::uint64_t steps = 0;    ///< The updates made.
  Seed seed{};                ///< Of shuffles and dropout: that of the last `fit`.
};

/// Trains a model, which must outlive it. It owns the gradients, the optimiser and the workspace.
template <AnyModel M, detail::AnyLoss L, AnyOptimizer Optimizer>
class Trainer {
  using T = typename M::Scalar;
  using Net = typename M::Net;
  using G = typename M::Graph;
  using Objective = detail::Objective<L, G>;
  using Weights = detail::Weights<T, M::outputs>;
  using Batch = detail::Batch<T, M::inputs, M::outputs, Objective::by_class>;
  using Inputs = RowView<const T, M::inputs>;

  static_assert(sizeof(detail::Misfit<L, Net>) > 0);
  static constexpr bool sound =
      detail::Sound<Net> && std::same_as<detail::Misfit<L, Net>, detail::NoMistake>;
  static constexpr bool has_loss = !std::same_as<L, NoLoss>;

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

  /// One update on these rows. Returns their loss before it; if that is not finite, nothing
  /// changes.
  template <class X, class Y>
    requires has_loss
  T step(const X& inputs, const Y& targets, const Weights& weights = {}) {
    if constexpr (sound) {
      return step_on(Batch{inputs, targets, weights}, 0);
    }
    return 0;
  }

  /// Returns the loss and leaves its gradients, in place of the last ones.
  template <class X, class Y>
    requires has_loss
  T backward(const X& inputs, const Y& targets, const Weights& weights = {}) {
    if constexpr (sound) {
      const simd::FlushDenormals flush;
      return backward_on(Batch{inputs, targets, weights});
    }
    return 0;
  }

  /// In evaluation mode. Changes nothing.
  template <class X, class Y>
    requires has_loss
  [[nodiscard]] T loss(const X& inputs, const Y& targets, const Weights& weights = {}) const {
    if constexpr (sound) {
      return measure<protocol::Mode::inference>(Batch{inputs, targets, weights}, nullptr);
    }
    return 0;
  }

  template <class X, class Y>
    requires has_loss
  History fit(const X& inputs, const Y& targets, const Options& options = {}) {
    if constexpr (sound) {
      return detail::Fit<Trainer>{*this, Batch{inputs, targets, options.weights}, options}.run();
    }
    return {};
  }

  /// The outputs in training mode, for a loss that is computed elsewhere.
  template <class X, class Y>
  void forward(const X& inputs, Y&& outputs) {
    if constexpr (sound) {
      const auto from = detail::as_rows<const T, M::inputs, error::InputWidth>(inputs, "inputs");
      const auto to = detail::as_rows<T, M::outputs, error::OutputWidth>(outputs, "outputs");
      detail::expect_apart(from, to, "outputs");
      const simd::FlushDenormals flush;
      each_chunk<protocol::Mode::training>(
          from, gradients_.unused(), [&](auto pass, auto, std::size_t first, std::size_t count) {
            transfer(to.part(first, count),
                     forward_apart<Whole>(pass, Whole::input(pass, from.part(first, count))));
          });
    }
  }

  /// Leaves the gradients of a loss that has these gradients at the outputs. Nothing is averaged.
  template <class X, class Dy>
  void backward_from(const X& inputs, const Dy& output_gradients) {
    backward_from(inputs, output_gradients, kernel::Discard{});
  }

  template <class X, class Dy, class Dx>
  void backward_from(const X& inputs, const Dy& output_gradients, Dx&& input_gradients) {
    static_assert(!detail::IsRule<L>, "Step has no slope, so no gradient passes through it");
    if constexpr (sound) {
      const auto from = detail::as_rows<const T, M::inputs, error::InputWidth>(inputs, "inputs");
      const auto dy = detail::as_rows<const T, M::outputs, error::OutputWidth>(output_gradients,
                                                                               "output gradients");
      detail::expect_rows(from.count, dy.count, "output gradients");
      if constexpr (kernel::Wanted<std::remove_cvref_t<Dx>>) {
        const auto dx =
            detail::as_rows<T, M::inputs, error::InputWidth>(input_gradients, "input gradients");
        detail::expect_apart(from, dx, "input gradients");
        detail::expect_apart(dy, dx, "input gradients");
        backward_through(from, dy, dx);
      } else {
        backward_through(from, dy, kernel::Discard{});
      }
    }
  }

  template <Literal Name>
  [[nodiscard]] auto gradient() const {
    static_assert(sizeof(typename detail::Lookup<Net, Name>::Check) > 0);
    return detail::view_tensor<Net, Name>(gradients_.data());
  }

  /// Scales the gradients down to that norm. Returns the norm before.
  T clip_grad_norm(double max) { return static_cast<T>(gradients_.clip(max)); }

  /// Applies the gradients left, once. Does nothing if there are none, or they are not finite.
  void update() {
    const simd::FlushDenormals flush;
    apply();
  }

  /// Makes room for `BatchNorm` to take batches of this many rows without allocating.
  void reserve(std::size_t rows) { workspace_.reserve(rows); }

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
    gradients_.drop();
  }

 private:
  friend detail::Fit<Trainer>;
  using Whole = detail::Program<typename G::Whole>;

  template <protocol::Mode Mode>
  TYPENET_INLINE void each_chunk(Inputs inputs, T* gradients, auto f) const {
    const std::uint64_t key = detail::Random{state_.seed, 2 * state_.steps}.next();
    workspace_.template each_chunk<Mode>(model_->packed().data(), gradients, key, inputs.count, f);
  }

  template <class Program>
  TYPENET_NOINLINE static auto forward_apart(auto pass, auto x) {
    return Program::forward(pass, x);
  }

  /// Refuses what cannot be trained on, before anything changes.
  T* begin_backward(std::size_t rows) {
    workspace_.expect_trainable(rows);
    detail::expect_set<G>(model_->packed().data());
    return gradients_.begin_pass();
  }

  /// The mean loss; and in training, its gradients.
  template <protocol::Mode Mode>
  TYPENET_NOINLINE T measure(const Batch& batch, T* gradients) const {
    using Program = detail::Program<typename Objective::Chain>;
    const double scale = 1 / static_cast<double>(batch.count() * Objective::terms);
    double total = 0;
    each_chunk<Mode>(
        batch.inputs, gradients, [&](auto pass, auto spare, std::size_t first, std::size_t count) {
          const Batch chunk = batch.part(first, count);
          const auto x = Program::input(pass, chunk.inputs);
          total += Objective::measure(loss_, spare, Program::forward(pass, x), chunk, scale);
          if constexpr (Mode == protocol::Mode::training) {
            Program::backward(pass, x, kernel::Discard{});
          }
        });
    return static_cast<T>(total * scale);
  }

  T backward_on(const Batch& batch) {
    const T loss = measure<protocol::Mode::training>(batch, begin_backward(batch.count()));
    return gradients_.end_pass(loss) || !simd::is_finite(loss) ? loss : simd::Format<T>::nan;
  }

  /// With `max_norm` above 0, clips the gradients.
  T step_on(const Batch& batch, double max_norm) {
    const simd::FlushDenormals flush;
    const T loss = backward_on(batch);
    if (max_norm > 0) {
      gradients_.clip(max_norm);
    }
    apply();
    return loss;
  }

  template <class Dx>
  TYPENET_NOINLINE void backward_through(Inputs inputs, RowView<const T, M::outputs> dy, Dx dx) {
    const simd::FlushDenormals flush;
    each_chunk<protocol::Mode::training>(
        inputs, begin_backward(inputs.count),
        [&](auto pass, auto spare, std::size_t first, std::size_t count) {
          const auto x = Whole::input(pass, inputs.part(first, count));
          transfer(dy.part(first, count), forward_apart<Whole>(pass, x));
          if constexpr (kernel::Wanted<Dx>) {
            const auto block = spare.template block<M::inputs>(0, count);
            Whole::backward(pass, x, block);
            transfer(dx.part(first, count), block);
          } else {
            Whole::backward(pass, x, dx);
          }
        });
    gradients_.end_pass(0);
  }

  void apply() {
    if (gradients_.usable()) {
      optimizer_.check();
      gradients_.apply(optimizer_, model_->packed().data(), state_.moments.data(), ++state_.steps);
    }
  }

  M* model_;
  L loss_;
  Optimizer optimizer_;
  TrainingState<T> state_{detail::Buffer<T>{Optimizer::moments * G::extent}};
  detail::Gradients<G, T> gradients_;
  mutable detail::Workspace<G, T, std::max(Objective::room, protocol::footprint(M::inputs))>
      workspace_;
};

template <class M, class L, class Optimizer>
Trainer(M&, L, Optimizer) -> Trainer<M, L, Optimizer>;
template <class M, class Optimizer>
Trainer(M&, Optimizer) -> Trainer<M, NoLoss, Optimizer>;

}  // namespace typenet::inline TYPENET_TARGET
