// The mean, variance and range of each feature of some rows.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <typenet/core/error.hpp>
#include <typenet/kernel/moments.hpp>
#include <typenet/kernel/segment.hpp>
#include <typenet/layer/scaling.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// A view of (x - middle) / unit, to read.
template <kernel::View X, kernel::View V>
struct UnitRange : kernel::ExtentOf<X> {
  X x;
  V middle;
  V unit;

  TYPENET_INLINE typename X::Pack operator[](typename X::Cell at) const {
    return opaque(load_operand(x, at) - load_operand(middle, at)) / load_operand(unit, at);
  }
};

class FeatureStatistics {
 public:
  explicit FeatureStatistics(std::size_t features) : features_(features) {}

  /// Adds a block of rows.
  template <kernel::View X>
  TYPENET_NOINLINE void add(X x) {
    kernel::for_each_segment<X::features>([&](auto cut) { add(cut(x), &features_[cut.first]); });
  }

  /// Adds one value of one feature.
  void add(std::size_t feature, double value) {
    features_[feature].join({1, value, 0, value, value});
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
        return fitted(features_[i].spread(std::numeric_limits<T>::epsilon()))[which];
      });
    }
  }

 private:
  struct Feature {
    double count = 0;
    double mean = 0;
    double variance = 0;
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();

    /// Chan, Golub and LeVeque's rule for joining two samples.
    void join(const Feature& other) {
      count += other.count;
      const double share = other.count / count;
      const double gap = other.mean - mean;
      mean += share * gap;
      variance = (1 - share) * variance + (1 - share) * share * gap * gap + share * other.variance;
      least = std::min(least, other.least);
      most = std::max(most, other.most);
    }

    /// A feature counts as constant if its values differ only by rounding: by a few units in their
    /// last place, whose relative size is `epsilon`, or by less than scikit-learn's bound. A
    /// constant feature is not scaled, so those differences must also be small in themselves.
    [[nodiscard]] Spread spread(double epsilon) const {
      const double deviation = std::sqrt(variance);
      const double size = std::abs(mean);
      const bool only_rounding = most <= least + 4 * epsilon * size ||
                                 deviation < count * std::numeric_limits<double>::epsilon() * size;
      if (count == 0 || (only_rounding && most <= least + 1e-3)) {
        const double value = least == most ? least : mean;
        return {value, 1, value, value};
      }
      return {mean, deviation, least, most};
    }
  };

  template <kernel::View X>
  TYPENET_INLINE static void add(X x, Feature* features) {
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
    using Mapped = UnitRange<X, decltype(unit.view())>;
    kernel::Moments<Mapped> moments{Mapped{x.extent(), x, middle.view(), unit.view()}};

    for (std::size_t i = 0; i < X::features; ++i) {
      const auto of = [i](auto& vector) { return static_cast<double>(vector.view().data[i]); };
      features[i].join({static_cast<double>(x.count),
                        of(middle) + (of(moments.centre) + of(moments.offset)) * of(unit),
                        of(moments.variance) * of(unit) * of(unit), of(least), of(most)});
    }
  }

  std::vector<Feature> features_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
