// Making test data, and comparing rows, tensor views and other things with size() and [i].
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "catch.hpp"

using Values = std::vector<double>;

Values values(const auto& view) {
  Values result(static_cast<std::size_t>(view.size()));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = static_cast<double>(view[i]);
  return result;
}

// The values of several views, one after another.
Values values(const auto& first, const auto& second, const auto&... rest) {
  Values result = values(first);
  for (const double value : values(second, rest...)) result.push_back(value);
  return result;
}

// Irregular values in [-1, 1], the same on every run.
template <class T = float>
std::vector<T> wave(std::size_t count, double phase = 0) {
  std::vector<T> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = static_cast<T>(std::sin(0.7 * static_cast<double>(i * i) + 1 + phase));
  }
  return result;
}

// CHECK_THAT(values(model(x)), Near({1, 2}, 1e-6)): each within that distance, and none NaN.
class Near : public Matcher<Values> {
 public:
  Near(Values expected, double margin) : expected_(std::move(expected)), margin_(margin) {}

  bool match(const Values& actual) const override {
    bool near = actual.size() == expected_.size();
    for (std::size_t i = 0; near && i < actual.size(); ++i) {
      near = std::abs(actual[i] - expected_[i]) <= margin_;
    }
    return near;
  }

  std::string describe() const override {
    using Catch::Detail::stringify;
    return "is within " + stringify(margin_) + " of " + stringify(expected_);
  }

 private:
  Values expected_;
  double margin_;
};
