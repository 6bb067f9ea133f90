// Fits scaling layers to the data that reaches them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <typenet/kernel/moments.hpp>
#include <typenet/layer/graph.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/model/inference.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// A view of (x - middle) / unit, to read.
template <kernel::View X, kernel::View V>
struct Normalised : kernel::ExtentOf<X> {
  X x;
  V middle;
  V unit;

  TYPENET_INLINE typename X::Pack operator[](typename X::Cell at) const {
    return opaque(x[at] - middle[at]) / unit[at];
  }
};

/// The spread of each feature, gathered block by block.
class Survey {
 public:
  template <kernel::View X>
  TYPENET_NOINLINE void add(X x) {
    kernel::LocalVector<X> least;
    kernel::LocalVector<X> most;
    using Limits = std::numeric_limits<typename X::Scalar>;
    constexpr auto huge = Limits::max();
    map(least.view(), [] { return huge; });
    map(most.view(), [] { return -huge; });
    combine_rows(least.view(), kernel::smaller, huge, kernel::same, x);
    combine_rows(most.view(), kernel::larger, -huge, kernel::same, x);

    // The moments are of values mapped to [-1, 1], whose squares neither overflow nor vanish.
    kernel::LocalVector<X> middle;
    kernel::LocalVector<X> unit;
    map(
        unit.view(),
        [](auto low, auto high) {
          return at_least(opaque(high * 0.5) - opaque(low * 0.5), Limits::min());
        },
        least.view(), most.view());
    map(middle.view(), kernel::sum, least.view(), unit.view());
    using Mapped = Normalised<X, decltype(unit.view())>;
    kernel::Moments<Mapped> moments{Mapped{x.extent(), x, middle.view(), unit.view()}};

    // Chan, Golub and LeVeque's rule for joining two samples.
    features_.resize(X::features);
    rows_ += x.count;
    const double share = static_cast<double>(x.count) / static_cast<double>(rows_);
    for (std::size_t i = 0; i < X::features; ++i) {
      const auto of = [i](auto& vector) { return static_cast<double>(vector.view().data[i]); };
      Feature& all = features_[i];
      const double gap =
          of(middle) - all.mean + (of(moments.centre) + of(moments.offset)) * of(unit);
      all = {all.mean + share * gap,
             (1 - share) * (all.variance + share * gap * gap) +
                 share * of(moments.variance) * of(unit) * of(unit),
             std::min(all.least, of(least)), std::max(all.most, of(most))};
    }
  }

  /// Sets a scaling layer, whose tensors start at `first`, to `fitted(spread)` of each feature.
  template <class T>
  void set(const protocol::Tensor* first, T* values, auto fitted) const {
    for (std::size_t i = 0; i < features_.size(); ++i) {
      if (!simd::is_finite(features_[i].mean + features_[i].variance)) {
        fail(
            "cannot calibrate \"%s\": feature %zu has values that are not finite, or too large to "
            "square",
            first->name.c_str(), i);
      }
    }
    for (const std::size_t which : {0U, 1U}) {
      first[which].write(values, [&](std::size_t i) {
        const auto [mean, variance, least, most] = features_[i];
        return fitted(least == most ? Spread{least, 1, least, most}
                                    : Spread{mean, std::sqrt(variance), least, most})[which];
      });
    }
  }

 private:
  struct Feature {
    double mean = 0;
    double variance = 0;
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();
  };

  std::vector<Feature> features_;
  std::size_t rows_ = 0;
};

/// Surveys the input of the layer whose tensors are at `layer`, and learns how that layer is
/// fitted.
template <class T>
struct Surveyor {
  using Fit = std::array<double, 2> (*)(Spread);

  const T* layer;
  Survey* survey;
  Fit* fit;

  template <class Stage>
  TYPENET_INLINE auto watch(auto context, auto x, auto y) const {
    if constexpr (FitsInputs<typename Stage::Code>) {
      if (context.weights == layer) {
        survey->add(x);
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
        Survey survey;
        typename Surveyor<T>::Fit fit = nullptr;
        if (refit == Refit::all || tensor.is_unset(values)) {
          Inference<G, Front, T>::each_chunk(values, inputs,
                                             Surveyor<T>{values + tensor.offset, &survey, &fit},
                                             [](std::size_t, auto) {});
        }
        if (fit != nullptr) {
          survey.set(&tensor, values, fit);
        }
        ++i;  // The layer's second tensor.
      }
    }
  }
}

/// Fits a last `Rescale`.
template <class G, class T>
void calibrate_targets(T* values, RowView<const T, G::outputs> targets, Refit refit) {
  if constexpr (Rescales<typename G::Last>) {
    const protocol::Tensor& scale = G::tensors[G::tensors.size() - 2];
    if (refit == Refit::all || scale.is_unset(values)) {
      using Through = Graph<Seq<>, protocol::Shape<G::outputs>>;
      Survey survey;
      Inference<Through, typename Through::Whole, T>::each_chunk(
          values, targets, protocol::Unobserved{}, [&](std::size_t, auto y) { survey.add(y); });
      survey.set(&scale, values,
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
               Refit refit) {
  expect_some(inputs.count);
  if constexpr (values_with(protocol::Role::scaling, G::tensors) > 0) {
    const auto is_unset = [&](const protocol::Tensor& tensor) { return tensor.is_unset(values); };
    if (refit == Refit::unset && std::ranges::none_of(G::tensors, is_unset)) {
      return;
    }
    Buffer<T> draft{G::extent};
    std::copy_n(values, G::extent, draft.data());
    calibrate_inputs<G>(draft.data(), inputs, refit);
    if (targets.count > 0) {
      calibrate_targets<G>(draft.data(), targets, refit);
    }
    if (refit == Refit::unset) {
      expect_set<G>(draft.data());
    }
    std::copy_n(draft.data(), G::extent, values);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail
