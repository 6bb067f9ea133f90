// Statistics of what each layer writes in a pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <typenet/core/buffer.hpp>
#include <typenet/inspect/response.hpp>
#include <typenet/layer/chain.hpp>
#include <typenet/model/program.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Gathers one layer's outputs. That of an activation is given its inputs, and applies it.
class Probe {
 public:
  using Function = Response (*)(double);

  Probe(std::size_t depth, std::size_t units, Function activation)
      : depth{depth}, activation_{activation}, alive_(units) {
    for (int i = -256; activation != nullptr && i <= 256; ++i) {
      if (const double slope = steepness(i / 32.0); simd::is_finite(slope)) {
        steepest_ = std::max(steepest_, slope);
      }
    }
  }

  TYPENET_NOINLINE void add(std::size_t unit, double value) {
    if (activation_ != nullptr) {
      const Response response = activation_(value);
      value = response.value;
      alive_[unit] = alive_[unit] || !(std::abs(response.slope) < dead_slope * steepest_);
      flat_ += std::abs(response.slope) < flat_slope * steepest_ ? 1 : 0;
    }
    // Welford's rule, which stays right for values such as 1e6 +- 1.
    const double gap = value - mean_;
    mean_ += gap / ++count_;
    squares_ += gap * (value - mean_);
  }

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double spread() const { return std::sqrt(squares_ / count_); }

  [[nodiscard]] std::optional<double> dead() const {
    if (steepest_ == 0) return std::nullopt;
    return static_cast<double>(std::count(alive_.begin(), alive_.end(), false)) /
           static_cast<double>(alive_.size());
  }

  /// To be flat on one side is a rectifier's job, so only what levels off on both can saturate.
  [[nodiscard]] std::optional<double> saturated() const {
    const auto levels_off = [this](double input) {
      return steepness(input) < flat_slope * steepest_;
    };
    if (steepest_ > 0 && levels_off(-1e4) && levels_off(1e4)) return flat_ / count_;
    return std::nullopt;
  }

  std::size_t depth;
  bool reached = false;  ///< By the present pass.

 private:
  // As shares of the steepest slope.
  static constexpr double dead_slope = 0.001;
  static constexpr double flat_slope = 0.05;

  [[nodiscard]] double steepness(double x) const { return std::abs(activation_(x).slope); }

  Function activation_;
  std::vector<bool> alive_;
  double steepest_ = 0;
  double count_ = 0;
  double flat_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// The observer that feeds the probes, which are in the order of `outline`.
struct Prober {
  std::span<Probe> probes;

  template <class Stage>
  [[nodiscard]] auto watch(auto /*context*/, auto /*x*/, auto y) const {
    Probe* const layer = std::same_as<typename Stage::Code, Copy> ? nullptr : next(nullptr);
    Probe* const activation = Stage::activated ? next(layer) : nullptr;
    return sink(y, [=](auto at, auto pack) {
      y.put(at, pack);
      const auto values = pack.array();
      feed(std::span{values.data(), std::min(values.size(), Stage::outputs - at.feature)},
           at.feature, layer, activation);
    });
  }

 private:
  /// The first probe not yet reached, passing over those inside `outer`.
  [[nodiscard]] Probe* next(const Probe* outer) const {
    for (Probe& probe : probes) {
      if (!probe.reached && (outer == nullptr || probe.depth <= outer->depth)) {
        probe.reached = true;
        return &probe;
      }
    }
    return nullptr;
  }

  template <class T>
  TYPENET_NOINLINE static void feed(std::span<const T> values, std::size_t unit, Probe* layer,
                                    Probe* activation) {
    for (const T value : values) {
      for (Probe* const probe : {layer, activation}) {
        if (probe != nullptr) probe->add(unit, static_cast<double>(value));
      }
      ++unit;
    }
  }
};

/// Takes the rows forward through the graph `G` in training mode, past the probes.
template <class G, class T>
void run_probes(std::span<Probe> probes, const T* weights, RowView<const T, G::inputs> inputs) {
  using Run = Program<typename G::Whole>;
  using Layout = kernel::AcrossFeatures<T, simd::native_lanes<T>>;
  const std::size_t chunk = G::Whole::whole_batch ? inputs.count : 64;
  Buffer<T> workspace{Run::tape * chunk};
  Buffer<T> gradients{G::extent};
  for (std::size_t first = 0; first < inputs.count; first += chunk) {
    for (Probe& probe : probes) probe.reached = false;
    const protocol::Pass<Layout, protocol::Mode::training, Prober> pass{
        .weights = weights,
        .workspace = workspace.data(),
        .capacity = chunk,
        .gradients = gradients.data(),
        .first_row = first,
        .observer = {probes}};
    Run::forward(pass, Run::input(pass, inputs.part(first, std::min(chunk, inputs.count - first))));
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
