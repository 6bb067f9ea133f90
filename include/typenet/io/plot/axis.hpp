// An axis: its range, its ticks, and where a value lies along it.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <typenet/core/error.hpp>
#include <typenet/io/plot/chart.hpp>
#include <typenet/io/plot/markup.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

/// Values are clamped to plus or minus this, so that their differences stay finite.
inline constexpr double farthest = 1e300;

inline bool drawable(double value, bool log = false) {
  return simd::is_finite(value) && (!log || value > 0);
}

/// The range of the finite `values`, widened at each end by `margin` times its length. The result
/// has a positive length even if the values are all equal, or there are none.
inline plot::Range range_around(const std::vector<double>& values, double margin) {
  if (values.empty()) return {};
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double low = std::clamp(*least, -farthest, farthest);
  const double high = std::clamp(*most, -farthest, farthest);
  const double size = std::max(std::abs(low), std::abs(high));
  const bool constant = high - low <= std::max(1e-12 * size, 1 / farthest);
  const double room = !constant ? margin * (high - low) : std::max(1.0, 0.05 * size);
  return {low - room, high + room};
}

inline void expect_range(plot::Range range, bool log = false) {
  if (!drawable(range.low, log) || !drawable(range.high, log) || range.low >= range.high) {
    fail("cannot draw the range from %g to %g", range.low, range.high);
  }
}

class Axis {
 public:
  struct Tick {
    double share;
    std::string label;
  };

  /// `values` are all drawable.
  Axis(std::vector<double> values, std::optional<plot::Range> given, double margin, bool log)
      : log_{log} {
    const auto is_whole = [](double value) { return value == std::round(value); };
    whole_ = !given && !values.empty() && std::all_of(values.begin(), values.end(), is_whole);
    if (given) {
      expect_range(*given, log);
      values = {given->low, given->high};
    }
    for (double& value : values) value = scaled(value);
    range_ = range_around(values, given ? 0 : margin);
  }

  /// The position of `value` along the axis: 0 at the low end, and 1 at the high end.
  [[nodiscard]] double share(double value) const { return share_of_scaled(scaled(value)); }

  /// About six ticks, at round numbers.
  [[nodiscard]] std::vector<Tick> ticks() const {
    if (!log_) return round_numbers(range_, whole_);
    const double decades = range_.high - range_.low;
    if (decades < 1) {
      return round_numbers({std::pow(10, range_.low), std::pow(10, range_.high)}, false);
    }
    std::vector<Tick> ticks;
    if (decades < 2.5) {
      for (const double power : multiples({range_.low - 1, range_.high}, true)) {
        for (const double digit : {1, 2, 5}) {
          const double value = digit * std::pow(10, power);
          if (drawable(value, true) && share(value) >= 0 && share(value) <= 1) {
            ticks.push_back({share(value), spell_rounded(value, 6)});
          }
        }
      }
      return ticks;
    }
    for (const double power : multiples(range_, true)) {
      ticks.push_back({share_of_scaled(power), power < -3 || power > 4
                                                   ? "1e" + spell_rounded(power, 4)
                                                   : spell_rounded(std::pow(10, power), 6)});
    }
    return ticks;
  }

 private:
  /// The multiples of a step that lie in `range`. The step is 1, 2 or 5 times a power of ten,
  /// chosen to give at most nine values. If `whole` is true, it is at least 1.
  static std::vector<double> multiples(plot::Range range, bool whole) {
    const double wanted = std::max((range.high - range.low) / 8, whole ? 1.0 : 0.0);
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    const double ratio = wanted / decade;
    const double step = decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    const double first = std::ceil(range.low / step - 1e-9);
    std::vector<double> values;
    for (int i = 0; i <= 8 && first + i <= range.high / step + 1e-9; ++i) {
      values.push_back((first + i) * step);
    }
    return values;
  }

  [[nodiscard]] std::vector<Tick> round_numbers(plot::Range range, bool whole) const {
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    const double resolved = std::log10(size / (range.high - range.low));
    const int digits = drawable(resolved) ? std::clamp(static_cast<int>(resolved) + 4, 6, 16) : 6;
    std::vector<Tick> ticks;
    for (const double value : multiples(range, whole)) {
      if (drawable(value, log_)) ticks.push_back({share(value), spell_rounded(value, digits)});
    }
    return ticks;
  }

  [[nodiscard]] double scaled(double value) const {
    const double near_enough = std::clamp(value, log_ ? 1 / farthest : -farthest, farthest);
    return log_ ? std::log10(near_enough) : near_enough;
  }

  /// The result is clamped to 1000 lengths of the axis, since SVG viewers overflow on huge
  /// coordinates.
  [[nodiscard]] double share_of_scaled(double value) const {
    const double length = range_.high - range_.low;
    return std::clamp(value - range_.low, -1e3 * length, 1e3 * length) / length;
  }

  bool log_;
  bool whole_;
  plot::Range range_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
