// Lays out one chart: its title, legend, axes and series.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <typenet/io/plot/axis.hpp>
#include <typenet/io/plot/marks.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

class Panel {
 public:
  static constexpr double width = 440;
  static constexpr double height = 330;

  explicit Panel(const plot::Chart& chart)
      : chart_{chart},
        runs_{runs_of(chart)},
        x_{values(&Point::x), chart.x_range, margin(), false},
        y_{values(&Point::y), chart.y_range, 0.05, chart.log_y} {}

  [[nodiscard]] std::string draw() {
    for (const Axis::Tick& tick : y_.ticks()) {
      left_ = std::max(left_, 34 + text_width(tick.label, font));
    }
    std::string text = title();
    text += legend();  // This moves the top of the frame down.
    return text + axes() + marks();
  }

 private:
  static constexpr double font = 11;
  static constexpr double right = width - 20;
  static constexpr double bottom = height - 46;

  /// Each series, cut where it has a point that cannot be drawn.
  static std::vector<std::vector<Run>> runs_of(const plot::Chart& chart) {
    std::vector<std::vector<Run>> all;
    for (const auto& [label, x, y, style, color] : chart.series) {
      if (!x.empty() && x.size() != y.size()) {
        fail("the series \"%s\" has %zu values of x but %zu of y", label.c_str(), x.size(),
             y.size());
      }
      std::vector<Run>& runs = all.emplace_back(1);
      for (std::size_t i = 0; i < y.size(); ++i) {
        const Point point{x.empty() ? static_cast<double>(i + 1) : x[i], y[i]};
        if (drawable(point.x) && drawable(point.y, chart.log_y)) {
          runs.back().push_back(point);
        } else if (!runs.back().empty()) {
          runs.emplace_back();
        }
      }
    }
    return all;
  }

  /// The least distance between neighbouring bars, in pixels.
  static double spacing(const std::vector<Run>& runs) {
    std::vector<double> x;
    for (const Run& run : runs) {
      for (const Point point : run) x.push_back(point.x);
    }
    std::sort(x.begin(), x.end());
    double least = 100;
    for (std::size_t i = 1; i < x.size(); ++i) {
      if (x[i] > x[i - 1]) least = std::min(least, x[i] - x[i - 1]);
    }
    return least;
  }

  /// The margin at each end of the x axis, as a fraction of the data's range. Lines may touch the
  /// frame's sides, but points and bars need room.
  [[nodiscard]] double margin() const {
    double share = 0;
    for (const plot::Series& series : chart_.series) {
      if (series.style == plot::Style::points) share = std::max(share, 0.04);
      if (series.style == plot::Style::bars) {
        share =
            std::max(share, 0.6 / std::clamp(static_cast<double>(series.y.size()) - 1, 1., 20.));
      }
    }
    return share;
  }

  /// The values that an axis must cover. Bars on a linear y axis add 0, where they start.
  [[nodiscard]] std::vector<double> values(double Point::* coordinate) const {
    std::vector<double> all;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (chart_.series[i].style == plot::Style::bars && coordinate == &Point::y && !chart_.log_y) {
        all.push_back(0);
      }
      for (const Run& run : runs_[i]) {
        for (const Point point : run) all.push_back(point.*coordinate);
      }
    }
    return all;
  }

  [[nodiscard]] double across(double share) const { return std::lerp(left_, right, share); }
  [[nodiscard]] double up(double share) const { return std::lerp(bottom, top_, share); }

  [[nodiscard]] Pen pen(std::size_t index) const {
    const plot::Series& series = chart_.series[index];
    return {series.style, series.color.value_or(static_cast<int>(index))};
  }

  /// A long title is set smaller, to fit.
  [[nodiscard]] std::string title() const {
    const double size = std::min(14.0, (right - left_) / (1.1 * text_width(chart_.title, 1) + 1));
    return text_at(left_, 24, chart_.title,
                   "font-size='" + pixels(size) + "' font-weight='bold' fill='#222'");
  }

  /// Draws the legend in rows above the frame, where it hides no data. Entries that do not fit are
  /// replaced by "and 3 more", for example.
  std::string legend() {
    constexpr double sample = 18;
    constexpr double lowest = 110;
    std::string text;
    double x = left_;
    std::size_t left_out = 0;
    for (std::size_t i = 0; i < chart_.series.size(); ++i) {
      const std::string& label = chart_.series[i].label;
      if (label.empty()) continue;
      const double room = sample + 6 + text_width(label, font);
      if (x > left_ && x + room > right) {
        x = left_;
        top_ += left_out == 0 ? 16 : 0;
      }
      if (top_ > lowest) {
        ++left_out;
        continue;
      }
      text += key(pen(i), {x, top_ - 15}, sample) + text_at(x + sample + 6, top_ - 11, label, "");
      x += room + 12;
    }
    if (left_out == 0) return text;
    return text + text_at(left_, top_ - 11, "and " + std::to_string(left_out) + " more", "");
  }

  /// A series' sample in the legend, from `at` to the right.
  static std::string key(Pen pen, Point at, double length) {
    const auto [x, y] = at;
    Run run{at, {x + length, y}};
    if (pen.style == plot::Style::points) {
      run = {{x + length - 6, y}};
    } else if (pen.style == plot::Style::bars || pen.style == plot::Style::area) {
      run = {{x, y - 4}, {x + length, y - 4}, {x + length, y + 4}, {x, y + 4}};
      if (pen.style == plot::Style::bars) run = {{x + length / 2, y - 4}};
      pen.baseline = y + 4;
      pen.bar_width = length;
    }
    return pen.draw({&run, 1});
  }

  [[nodiscard]] std::string axes() const {
    std::string grid;
    std::string frame = 'M' + pixels({left_, top_}) + 'V' + pixels(bottom) + 'H' + pixels(right);
    std::string text;
    double taken = 0;  // Long labels are thinned out, so that they do not overlap.
    for (const auto& [share, label] : x_.ticks()) {
      const std::string move = 'M' + pixels({across(share), bottom});
      grid += move + 'V' + pixels(top_);
      frame += move + "v4";
      if (const double half = text_width(label, font) / 2 + 3; across(share) - half >= taken) {
        text += text_at(across(share), bottom + 17, label, "text-anchor='middle'");
        taken = across(share) + half;
      }
    }
    for (const auto& [share, label] : y_.ticks()) {
      const std::string move = 'M' + pixels({left_, up(share)});
      grid += move + 'H' + pixels(right);
      frame += move + "h-4";
      text += text_at(left_ - 7, up(share) + 4, label, "text-anchor='end'");
    }
    const std::string centred = "font-size='12' text-anchor='middle'";
    return "<path fill='none' stroke='#e9e9e9' d='" + grid + "'/>\n" +
           "<path fill='none' stroke='#888' d='" + frame + "'/>\n" + text +
           text_at(across(0.5), height - 11, chart_.x_label, centred) +
           text_at(-up(0.5), 18, chart_.y_label, centred + " transform='rotate(-90)'");
  }

  /// Draws the series, inside an inner <svg> that clips them to the frame.
  [[nodiscard]] std::string marks() const {
    const std::string size = pixels({right - left_, bottom - top_});
    std::string text = "<svg x='" + pixels(left_) + "' y='" + pixels(top_) + "' width='" +
                       pixels(right - left_) + "' height='" + pixels(bottom - top_) +
                       "' viewBox='" + pixels({left_, top_}) + ' ' + size + "'>\n";
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      std::vector<Run> runs = runs_[i];
      for (Run& run : runs) {
        for (Point& point : run) point = {across(x_.share(point.x)), up(y_.share(point.y))};
      }
      Pen brush = pen(i);
      if (brush.style == plot::Style::bars) {
        brush.baseline = chart_.log_y ? bottom : up(y_.share(0));
        brush.bar_width = std::max(0.7 * spacing(runs), 1.0);
      }
      text += brush.draw(runs);
    }
    return text + "</svg>\n";
  }

  const plot::Chart& chart_;
  std::vector<std::vector<Run>> runs_;
  Axis x_;
  Axis y_;
  double left_ = 56;
  double top_ = 56;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
