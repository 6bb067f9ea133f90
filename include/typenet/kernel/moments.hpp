#pragma once

#include <cstddef>

#include <typenet/core/team.hpp>
#include <typenet/kernel/map.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// `value` minus a mean. The mean is kept in two parts, `centre + offset`, because a single number
/// cannot hold it precisely enough for features such as 1e6 +- 1.
TYPENET_INLINE constexpr auto deviation(auto value, auto centre, auto offset) {
  return opaque(value - centre) - offset;
}

/// The number of rows in a whole batch. If `team` is not null, they are divided among its members.
template <class T>
struct BatchRows {
  std::size_t count;
  const protocol::Team<T>* team;

  TYPENET_INLINE BatchRows(std::size_t own, const protocol::Team<T>* shared)
      : count{shared != nullptr ? shared->rows : own}, team{shared} {}

  /// Turns each feature's sum over this member's rows into its mean over the batch.
  template <View V>
  TYPENET_INLINE void average(V sums) const {
    if (team != nullptr) {
      team->sum(sums.data, round_up(V::features, line));
    }
    map(sums, [share = 1 / static_cast<double>(count)](auto total) { return total * share; }, sums);
  }
};

/// Each feature's mean and population variance over a batch.
template <View X>
struct Moments {
  BatchRows<typename X::Scalar> rows;
  LocalVector<X> centre;
  LocalVector<X> offset;
  LocalVector<X> variance;

  TYPENET_NOINLINE explicit Moments(X x, const protocol::Team<typename X::Scalar>* team = nullptr)
      : rows{x.count, team} {
    add_rows(centre.view(), same, x);
    rows.average(centre.view());
    add_rows(offset.view(), [](auto a, auto c) { return opaque(a - c); }, x, centre.view());
    rows.average(offset.view());
    add_rows(
        variance.view(),
        [](auto a, auto c, auto o) { return deviation(a, c, o) * deviation(a, c, o); }, x,
        centre.view(), offset.view());
    rows.average(variance.view());
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
