// Fits scaling layers to the data that reaches them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <typenet/layer/graph.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/model/feature_statistics.hpp>
#include <typenet/model/inference.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// An observer that gathers the statistics of the input of the layer whose tensors are at `layer`,
/// and learns how that layer is fitted.
template <class T>
struct InputObserver {
  using Fit = std::array<double, 2> (*)(Spread);

  const T* layer;
  FeatureStatistics* statistics;
  Fit* fit;

  template <class Stage>
  TYPENET_INLINE auto watch(auto context, auto x, auto y) const {
    if constexpr (FitsInputs<typename Stage::Code>) {
      if (context.weights == layer) {
        statistics->add(x);
        *fit = &Stage::Code::fitted;
      }
    }
    return y;
  }
};

/// Which scaling layers to fit.
enum class Refit : bool { unset, all };

/// Fits each `Standardize` and `MinMax` in turn, so that each sees the output of those before it.
template <class G, class T>
void calibrate_inputs(T* values, RowView<const T, G::inputs> inputs, Refit refit) {
  constexpr std::size_t nodes = hana::unpack(typename G::Nodes{}, []<class... N>(N...) {
    std::size_t index = 0;
    std::size_t needed = 0;
    ((++index, needed = values_with(protocol::Role::scaling, N::Code::tensors) > 0 &&
                                !Rescales<typename N::Layer>
                            ? index
                            : needed),
     ...);
    return needed;
  });
  if constexpr (nodes > 0) {
    using Front = typename G::template Front<nodes>;
    for (std::size_t i = 0; i < Front::tensor_count; ++i) {
      const protocol::Tensor& tensor = G::tensors[i];
      if (tensor.role == protocol::Role::scaling) {
        FeatureStatistics statistics{tensor.columns};
        typename InputObserver<T>::Fit fit = nullptr;
        if (refit == Refit::all || tensor.is_unset(values)) {
          Inference<G, Front, T>::template each_chunk<MayAllocate::yes>(
              values, inputs, InputObserver<T>{values + tensor.offset, &statistics, &fit},
              [](std::size_t, auto) {});
        }
        if (fit != nullptr) {
          statistics.set(&tensor, values, fit);
        }
        ++i;  // The layer's second tensor.
      }
    }
  }
}

/// Fits a last `Rescale` to the targets, leaving out those whose weight is 0.
template <class G, class T>
void calibrate_targets(T* values, RowView<const T, G::outputs> targets,
                       RowView<const T, G::outputs> weights, Refit refit) {
  if constexpr (Rescales<typename G::Last>) {
    const protocol::Tensor& scale = G::tensors[G::tensors.size() - 2];
    if (refit == Refit::all || scale.is_unset(values)) {
      using Through = Graph<Seq<>, protocol::Shape<G::outputs>>;
      FeatureStatistics statistics{G::outputs};
      if (weights.data == nullptr) {
        Inference<Through, typename Through::Whole, T>::template each_chunk<MayAllocate::yes>(
            values, targets, protocol::Unobserved{},
            [&](std::size_t, auto y) { statistics.add(y); });
      }
      // With weights, each feature has rows of its own, so the values go in one by one.
      for (std::size_t row = 0; row < weights.count; ++row) {
        for (std::size_t output = 0; output < G::outputs; ++output) {
          if (weights(row, output) != 0) {
            statistics.add(output, static_cast<double>(targets(row, output)));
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
