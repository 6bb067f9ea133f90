// Pictures as SVG: of a training history, a decision boundary, an activation, and any curves.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <typenet/inspect/response.hpp>
#include <typenet/io/file/save.hpp>
#include <typenet/io/plot/classes.hpp>
#include <typenet/io/plot/panel.hpp>
#include <typenet/model/describe.hpp>
#include <typenet/model/model.hpp>
#include <typenet/train/history.hpp>

namespace typenet::inline TYPENET_TARGET::plot {

/// Samples `function` at 241 evenly spaced points of `range`.
template <std::invocable<double> Function>
[[nodiscard]] Series curve(std::string label, const Function& function, Range range,
                           Style style = Style::line) {
  constexpr int steps = 240;
  detail::svg::expect_range(range);
  Series series{.label = std::move(label), .style = style};
  for (int i = 0; i <= steps; ++i) {
    series.x.push_back(std::lerp(range.low, range.high, static_cast<double>(i) / steps));
    series.y.push_back(static_cast<double>(function(series.x.back())));
  }
  return series;
}

/// A chart of an activation, and of the derivative that training uses.
template <detail::Elementwise A>
[[nodiscard]] Chart activation(const std::string& title = describe<A>(), Range range = {-4, 4}) {
  const auto value = [](double x) { return detail::respond<A>(x).value; };
  const auto slope = [](double x) { return detail::respond<A>(x).slope; };
  return {
      .title = title,
      .x_label = "x",
      .series = {curve("value", value, range), curve("derivative", slope, range, Style::dashed)}};
}

/// A chart of the loss by epoch. The y axis is logarithmic if all the losses are positive, and the
/// largest is more than 50 times the smallest.
[[nodiscard]] inline Chart history(const History& fit, std::string title = "Loss by epoch") {
  Chart chart{std::move(title), "epoch", "loss", {{.label = "training", .y = fit.loss}}};
  if (!fit.validation_loss.empty()) {
    chart.series.push_back({.label = "validation", .y = fit.validation_loss});
  }
  double least = detail::svg::farthest;
  double most = 0;
  for (const Series& series : chart.series) {
    for (const double loss : series.y) {
      if (!detail::svg::drawable(loss)) continue;
      least = std::min(least, loss);
      most = std::max(most, loss);
    }
  }
  chart.log_y = least > 0 && most / 50 > least;
  return chart;
}

/// A chart of the points `inputs`, on a background coloured by the class that `model.classify`
/// predicts. `targets` are as `fit` takes them: integer labels, or rows of probabilities.
template <AnyModel M, class X, class Y>
[[nodiscard]] Chart boundary(const M& model, const X& inputs, const Y& targets,
                             std::string title = "Decision boundary") {
  static_assert(M::inputs == 2, "a decision boundary is drawn for a network with two inputs");
  using T = typename M::Scalar;
  constexpr std::size_t classes = std::max<std::size_t>(M::outputs, 2);
  const auto points = detail::as_rows<const T, 2, compile_error::InputWidth>(inputs, "inputs");
  const std::vector<std::size_t> labels = detail::svg::classes_of<T, M::outputs>(targets, classes);
  detail::expect_rows(points.count, labels.size(), "targets");

  std::vector<detail::svg::Run> members(classes);
  for (std::size_t row = 0; row < points.count; ++row) {
    members[labels[row]].push_back({points(row, 0), points(row, 1)});
  }
  Chart chart = detail::svg::map_classes(members, [&](detail::svg::Point at) {
    return model.classify({static_cast<T>(at.x), static_cast<T>(at.y)});
  });
  chart.title = std::move(title);
  return chart;
}

/// One document with the charts side by side, up to `columns` in a row.
[[nodiscard]] inline std::string svg(const std::vector<Chart>& charts, std::size_t columns = 3) {
  using detail::svg::Panel, detail::svg::pixels;
  columns = std::max<std::size_t>(std::min(columns, charts.size()), 1);
  const auto corner = [](std::size_t column, std::size_t row) {
    return detail::svg::Point{Panel::width * static_cast<double>(column),
                              Panel::height * static_cast<double>(row)};
  };
  const auto size =
      corner(columns, std::max<std::size_t>(detail::divide_up(charts.size(), columns), 1));
  std::string text = "<svg xmlns='http://www.w3.org/2000/svg' width='" + pixels(size.x) +
                     "' height='" + pixels(size.y) + "' viewBox='0 0 " + pixels(size) +
                     "' font-family='Helvetica, Arial, sans-serif' font-size='11' fill='#444'"
                     " stroke-linecap='round' stroke-linejoin='round'>\n"
                     "<rect width='100%' height='100%' fill='#fff'/>\n";
  for (std::size_t i = 0; i < charts.size(); ++i) {
    text += "<g transform='translate(" + pixels(corner(i % columns, i / columns)) + ")'>\n" +
            Panel{charts[i]}.draw() + "</g>\n";
  }
  return text + "</svg>\n";
}

/// Writes `svg(charts, columns)`. If that fails it throws `Error`, and an old file stays whole.
inline void save(const std::vector<Chart>& charts, const std::filesystem::path& path,
                 std::size_t columns = 3) {
  detail::io::concerning(path.string(), [&] { detail::io::save_file(path, svg(charts, columns)); });
}

inline void save(const Chart& chart, const std::filesystem::path& path) {
  save(std::vector{chart}, path);
}

}  // namespace typenet::inline TYPENET_TARGET::plot
