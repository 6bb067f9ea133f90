// A chart of labelled points on the regions of a classifier.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <typenet/io/plot/axis.hpp>
#include <typenet/io/plot/regions.hpp>
#include <typenet/train/batch.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

/// The class of each target. An integer target is its own class. A row gives the index of its
/// largest value, or with one output, 1 if that is at least 0.5.
template <class T, std::size_t Outputs, class Y>
std::vector<std::size_t> classes_of(const Y& targets, std::size_t classes) {
  if constexpr (std::integral<typename RowTraits<const Y>::Value>) {
    Labels{std::data(targets), std::size(targets)}.expect_below(classes);
    return {std::begin(targets), std::end(targets)};
  } else {
    const auto rows = as_rows<const T, Outputs, compile_error::TargetWidth>(targets, "targets");
    std::vector<std::size_t> labels(rows.count);
    for (std::size_t row = 0; row < rows.count; ++row) {
      for (std::size_t i = 1; i < Outputs; ++i) {
        if (rows(row, i) > rows(row, labels[row])) labels[row] = i;
      }
      if (Outputs == 1 && rows(row, 0) >= T{0.5}) labels[row] = 1;
    }
    return labels;
  }
}

/// Draws the points of each class, `members[i]`, over the regions that `classify` predicts.
inline plot::Chart map_classes(const std::vector<Run>& members,
                               std::function<std::size_t(Point)> classify) {
  const auto range = [&](double Point::* coordinate) {
    std::vector<double> values;
    for (const Run& points : members) {
      for (const Point point : points) {
        if (drawable(point.x) && drawable(point.y)) values.push_back(point.*coordinate);
      }
    }
    return range_around(values, 0.12);
  };
  const plot::Range x = range(&Point::x);
  const plot::Range y = range(&Point::y);
  Regions regions{members.size(), x, y, std::move(classify)};

  plot::Chart chart{"", "input 0", "input 1", std::move(regions.areas), false, x, y};
  chart.series.push_back(std::move(regions.border));
  for (std::size_t i = 0; i < members.size(); ++i) {
    chart.series.push_back({.label = "class " + std::to_string(i),
                            .style = plot::Style::points,
                            .color = static_cast<int>(i)});
    append(chart.series.back(), members[i]);
  }
  return chart;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
