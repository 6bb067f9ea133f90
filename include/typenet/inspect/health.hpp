// A report on each layer that shows vanishing gradients, dead units and growing outputs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/inspect/probe.hpp>
#include <typenet/inspect/table.hpp>
#include <typenet/train/trainer.hpp>

namespace typenet::inline TYPENET_TARGET {

struct Health {
  struct Layer : detail::Heading {
    /// The norm of the loss's gradient by the layer's parameters, if it has any that learn.
    std::optional<double> gradient{};
    /// Of an activation: the share of units whose slope is under 0.1% of its steepest on every row.
    std::optional<double> dead{};
    /// Of an activation that levels off on both sides: the share of outputs whose slope is under 5%
    /// of its steepest.
    std::optional<double> saturated{};
    double mean = 0;    ///< Of its outputs, over all rows and units.
    double spread = 0;  ///< Their standard deviation.
  };

  std::vector<Layer> layers;
  double loss = 0;

  /// The first layer of this name.
  [[nodiscard]] const Layer& operator[](std::string_view name) const {
    for (const Layer& layer : layers) {
      if (layer.name == name) return layer;
    }
    detail::fail("the report has no layer \"%s\"", std::string{name}.c_str());
  }

  friend std::ostream& operator<<(std::ostream& stream, const Health& health) {
    detail::Table table{{"gradient", "dead", "saturated", "mean", "spread"}};
    for (const Layer& layer : health.layers) {
      table.add(layer, {figure(layer.gradient), percent(layer.dead), percent(layer.saturated),
                        figure(layer.mean), figure(layer.spread)});
    }
    return stream << table;
  }

 private:
  static std::string figure(std::optional<double> value) {
    return value ? detail::spell_rounded(*value, 3) : "";
  }

  static std::string percent(std::optional<double> share) {
    return share ? std::to_string(std::lround(100 * *share)) + '%' : "";
  }
};

namespace detail {

/// The sum of the squares of each tensor's gradient; 0 for a tensor that is not trained.
template <class G>
auto squared_gradients(const auto& trainer) {
  const auto of = [&]<std::size_t I>(Size<I>) {
    double sum = 0;
    if constexpr (G::tensors[I].learns()) {
      constexpr std::string_view name = G::tensors[I].name.view();
      for (const double value : trainer.template gradient<Literal<name.size() + 1>{name}>()) {
        sum += value * value;
      }
    }
    return sum;
  };
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::vector<double>{of(Size<I>{})...};
  }(std::make_index_sequence<G::tensors.size()>{});
}

}  // namespace detail

/// What a training step on these rows would meet in each layer. Neither the model nor the trainer
/// changes. It throws what `backward` would.
template <class M, class L, class Optimizer, class X, class Y>
[[nodiscard]] Health health(const Trainer<M, L, Optimizer>& trainer, const X& inputs,
                            const Y& targets) {
  using G = typename M::Graph;
  using T = typename M::Scalar;
  auto copy = trainer;
  Health report{{}, static_cast<double>(copy.backward(inputs, targets))};
  const std::vector<double> squares = detail::squared_gradients<G>(copy);

  std::vector<detail::Probe> probes;
  for (const detail::OutlineEntry& layer : detail::outline<G>()) {
    report.layers.push_back({layer.heading});
    if (std::ranges::any_of(layer.tensors, &protocol::Tensor::learns)) {
      const auto first = squares.begin() + (layer.tensors.data() - G::tensors.data());
      report.layers.back().gradient =
          std::sqrt(std::accumulate(first, first + std::ssize(layer.tensors), 0.0));
    }
    probes.emplace_back(layer.activation != nullptr ? layer.previous : layer.node,
                        G::table.nodes[layer.node].shape.last(), layer.activation);
  }

  detail::run_probes<G, T>(
      probes, trainer.model().packed().data(),
      detail::as_rows<const T, M::inputs, compile_error::InputWidth>(inputs, "inputs"));
  for (std::size_t i = 0; i < probes.size(); ++i) {
    Health::Layer& layer = report.layers[i];
    layer.dead = probes[i].dead();
    layer.saturated = probes[i].saturated();
    layer.mean = probes[i].mean();
    layer.spread = probes[i].spread();
  }
  return report;
}

}  // namespace typenet::inline TYPENET_TARGET
