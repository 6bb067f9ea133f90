// Fits scaling layers to the data that reaches them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <typenet/layer/scaling.hpp>
#include <typenet/model/feature_statistics.hpp>
#include <typenet/model/inference.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Which scaling layers to fit.
enum class Refit : bool { unset, all };

/// Whether to fit the scaling layer whose first tensor this is. A frozen one is only fitted once.
template <class T>
bool is_due(const protocol::Tensor& tensor, const T* values, Refit refit) {
  return tensor.is_unset(values) || (refit == Refit::all && !tensor.frozen);
}

/// Adds the values that the rows give at this node of the graph `G`, with the features along that
/// axis.
template <class G, std::size_t Node, std::size_t Axis, class T>
void gather(FeatureStatistics& statistics, const T* weights, RowView<const T, G::inputs> rows) {
  Inference<G, Node, T, Axis>::template each_chunk<>(
      weights, rows, [&](std::size_t, auto block) { statistics.add(block); });
}

/// The nodes that have a scaling layer.
template <class G>
inline constexpr auto scaling_nodes = [] {
  FixedVector<std::size_t, G::table.size> found;
  for (std::size_t i = 0; i < G::table.size; ++i) {
    const graph::GraphNode& node = G::table.nodes[i];
    if (node.tensors > 0 && G::tensors[node.first_tensor].role == protocol::Role::scaling) {
      found.add(i);
    }
  }
  return found;
}();

template <class G, std::size_t Node, class T>
void calibrate_node(T* values, RowView<const T, G::inputs> inputs, Refit refit) {
  using Code = typename G::template NodeAt<Node>::Code;
  if constexpr (FitsInputs<Code>) {
    constexpr std::size_t first = G::table.nodes[Node].first_tensor;
    if (const protocol::Tensor& tensor = G::tensors[first]; is_due(tensor, values, refit)) {
      FeatureStatistics statistics{tensor.columns};
      gather<G, G::table.nodes[Node].previous, G::table.nodes[Node].axis>(statistics, values,
                                                                          inputs);
      statistics.set(&tensor, values, Code::fitted);
    }
  }
}

/// Fits each `Standardize` and `MinMax` in turn, so that each sees the output of those before it.
template <class G, class T>
void calibrate_inputs(T* values, RowView<const T, G::inputs> inputs, Refit refit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (calibrate_node<G, scaling_nodes<G>[I]>(values, inputs, refit), ...);
  }(std::make_index_sequence<scaling_nodes<G>.count>{});
}

/// Fits a last `Rescale` to the targets, leaving out those whose weight is 0.
template <class G, class T>
void calibrate_targets(T* values, RowView<const T, G::outputs> targets,
                       RowView<const T, G::outputs> weights, Refit refit) {
  if constexpr (Rescales<typename G::Last>) {
    constexpr std::size_t features = G::Last::Takes::features;
    constexpr const graph::GraphNode& node = G::table.nodes[G::last];
    constexpr std::size_t apart = node.shape.count(node.axis + 1);  // From one feature to the next.
    constexpr std::size_t first = node.first_tensor;
    if (const protocol::Tensor& scale = G::tensors[first]; is_due(scale, values, refit)) {
      FeatureStatistics statistics{features};
      if (weights.data == nullptr) {
        gather<Graph<Input<G::outputs / (features * apart), features, apart>>, 0, 1>(
            statistics, values, targets);
      }
      // With weights, each feature has rows of its own, so the values go in one by one.
      for (std::size_t row = 0; row < weights.count; ++row) {
        for (std::size_t output = 0; output < G::outputs; ++output) {
          if (weights(row, output) != 0) {
            statistics.add(output / apart % features, static_cast<double>(targets(row, output)));
          }
        }
      }
      statistics.set(&scale, values,
                     [](Spread spread) { return std::array{spread.deviation, spread.mean}; });
    }
  }
}

/// Throws if a scaling layer is unset.
template <class G, class T>
TYPENET_INLINE void expect_set(const T* values) {
  if constexpr (values_with(protocol::Role::scaling, G::tensors) > 0) {
    for (const protocol::Tensor& tensor : G::tensors) {
      if (tensor.is_unset(values)) {
        fail("the scaling layer of \"%s\" is unset: calibrate, set or load it before training",
             tensor.name.c_str());
      }
    }
  }
}

/// All or nothing. Without targets, which `targets.count == 0` says, a last `Rescale` stays.
template <class G, class T>
void calibrate(T* values, RowView<const T, G::inputs> inputs, RowView<const T, G::outputs> targets,
               Refit refit, RowView<const T, G::outputs> weights = {}) {
  expect_some(inputs.count);
  if constexpr (values_with(protocol::Role::scaling, G::tensors) > 0) {
    const auto is_unset = [&](const protocol::Tensor& tensor) { return tensor.is_unset(values); };
    if (refit == Refit::unset && std::ranges::none_of(G::tensors, is_unset)) {
      return;
    }
    Buffer<T> staged{G::extent};
    std::copy_n(values, G::extent, staged.data());
    calibrate_inputs<G>(staged.data(), inputs, refit);
    if (targets.count > 0) {
      calibrate_targets<G>(staged.data(), targets, weights, refit);
    }
    if (refit == Refit::unset) {
      expect_set<G>(staged.data());
    }
    std::copy_n(staged.data(), G::extent, values);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
