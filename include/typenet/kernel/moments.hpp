#pragma once

#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::kernel {

/// The distance from a mean that is kept as `centre + offset`: one number cannot hold a mean well
/// enough for features such as 1e6 +- 1.
TYPENET_INLINE constexpr auto deviation(auto value, auto centre, auto offset) {
  return opaque(value - centre) - offset;
}

/// Each feature's mean and population variance over the rows of a block.
template <View X>
struct Moments {
  LocalVector<X> centre;
  LocalVector<X> offset;
  LocalVector<X> variance;

  TYPENET_NOINLINE explicit Moments(X x) {
    const double share = 1 / static_cast<double>(x.count);
    const auto average = [share](auto total) { return total * share; };
    add_rows(centre.view(), same, x);
    map(centre.view(), average, centre.view());
    add_rows(offset.view(), [](auto a, auto c) { return opaque(a - c); }, x, centre.view());
    map(offset.view(), average, offset.view());
    add_rows(
        variance.view(),
        [](auto a, auto c, auto o) {
          const auto d = deviation(a, c, o);
          return d * d;
        },
        x, centre.view(), offset.view());
    map(variance.view(), average, variance.view());
  }
};

}  // namespace typenet::inline TYPENET_TARGET::kernel
