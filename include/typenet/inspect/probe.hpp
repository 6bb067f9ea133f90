// Statistics of what each layer writes in a pass.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <typenet/core/buffer.hpp>
#include <typenet/graph/program.hpp>
#include <typenet/inspect/response.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Gathers the statistics of one layer's outputs. The probe of an activation is given the
/// activation's inputs instead, since it needs the slopes too.
class Probe {
 public:
  using Function = Response (*)(double);

  Probe(std::size_t watched, std::size_t units, Function activation)
      : node{watched}, activation_{activation}, alive_(units) {
    for (int i = -256; activation != nullptr && i <= 256; ++i) {
      if (const double slope = steepness(i / 32.0); simd::is_finite(slope)) {
        steepest_ = std::max(steepest_, slope);
      }
    }
  }

  void add(std::size_t unit, double value) {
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

  /// ReLU is meant to be flat on one side, so only a function that levels off on both can saturate.
  [[nodiscard]] std::optional<double> saturated() const {
    const auto levels_off = [this](double input) {
      return steepness(input) < flat_slope * steepest_;
    };
    if (steepest_ > 0 && levels_off(-1e4) && levels_off(1e4)) return flat_ / count_;
    return std::nullopt;
  }

  std::size_t node;  ///< The node whose result it is given.

 private:
  // These are shares of the steepest slope.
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

/// Takes the rows forward through the graph `G` in training mode, and gives each probe the result
/// of its node.
template <class G, class T>
void run_probes(std::span<Probe> probes, const T* weights, RowView<const T, G::inputs> inputs) {
  using Run = Program<G, graph::Goal{.node = G::output, .keeps_every_node = true}>;
  using Layout = kernel::AcrossFeatures<T, simd::native_lanes<T>>;
  static constexpr auto results = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<graph::Location, sizeof...(I)>{
        graph::locate(Run::list, Run::list.node_results[I])...};
  }(std::make_index_sequence<G::table.size>{});

  const std::size_t chunk = G::whole_batch ? inputs.count : 64;
  Buffer<T> workspace{Run::room * chunk};
  Buffer<T> gradients{G::extent};
  for (std::size_t first = 0; first < inputs.count; first += chunk) {
    const protocol::Pass<Layout, protocol::Mode::training> pass{
        weights, workspace.data(), chunk, gradients.data(), 0, first};
    const std::size_t count = std::min(chunk, inputs.count - first);
    Run::forward(pass, Run::input(pass, inputs.part(first, count)));
    for (Probe& probe : probes) {
      const graph::Location at = results[probe.node];
      const T* const values = workspace.data() + at.offset * chunk + at.begin;
      for (std::size_t i = 0; i < count * at.positions * at.width; ++i) {
        const std::size_t unit = i % at.width;
        probe.add(unit, static_cast<double>(values[i / at.width * padded(at.stored_width) + unit]));
      }
    }
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
