// A series as SVG paths.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <typenet/io/plot/chart.hpp>
#include <typenet/io/plot/markup.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

struct Point {
  double x;
  double y;
};

/// Consecutive points of a series, with no gap among them.
using Run = std::vector<Point>;

inline std::string pixels(Point point) { return pixels(point.x) + ' ' + pixels(point.y); }

struct Pen {
  plot::Style style;
  int color;
  double baseline = 0;  ///< The y coordinate, in pixels, from which bars rise.
  double bar_width = 0;

  /// Returns the SVG for `runs`, whose coordinates are in pixels.
  [[nodiscard]] std::string draw(std::span<const Run> runs) const {
    if (style == plot::Style::points) return markers(runs);
    std::string path;
    for (const Run& run : runs) {
      std::string previous;
      for (const Point point : run) {
        const std::string here = pixels(point);
        if (here != previous) path += mark(point, here, previous.empty());
        previous = here;
      }
      // A line of one point shows as a dot.
      if (run.size() == 1 && stroked()) path += "h-1.5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0";
    }
    return path.empty() ? path : "<path " + paint() + " d='" + path + "'/>\n";
  }

 private:
  [[nodiscard]] bool stroked() const {
    return style == plot::Style::line || style == plot::Style::dashed;
  }

  /// Each marker is a translucent path of its own, so that the colour deepens where they overlap.
  /// The more there are, the lighter each is.
  [[nodiscard]] std::string markers(std::span<const Run> runs) const {
    // Shapes tell classes apart where colours do not.
    constexpr std::array shapes{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", "m-3.5-3.5v7h7v-7z",
                                "m0-5l-4.5 8.5h9z", "m0-5l-5 5 5 5 5-5z"};
    const char* const shape = shapes[static_cast<std::size_t>(color) % shapes.size()];
    std::string paths;
    double count = 0;
    for (const Run& run : runs) {
      for (const Point point : run) paths += "<path d='M" + pixels(point) + shape + "'/>\n";
      count += static_cast<double>(run.size());
    }
    if (paths.empty()) return paths;
    const double opacity = std::clamp(10 / std::sqrt(count), 0.2, 0.8);
    return "<g fill='" + ink() + "' fill-opacity='" + spell_rounded(opacity, 2) + "'>\n" + paths +
           "</g>\n";
  }

  [[nodiscard]] std::string mark(Point point, const std::string& here, bool first) const {
    if (style == plot::Style::bars) {
      return 'M' + pixels({point.x - bar_width / 2, baseline}) + 'V' + pixels(point.y) + 'h' +
             pixels(bar_width) + 'V' + pixels(baseline) + 'z';
    }
    return (first ? 'M' : 'L') + here;
  }

  [[nodiscard]] std::string ink() const {
    // Okabe and Ito's colours, which the colour-blind can tell apart, and then three more.
    constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                 "#56b4e9", "#6f4bb2", "#8c6d31", "#7f7f7f"};
    return color < 0 ? "#333333" : palette[static_cast<std::size_t>(color) % palette.size()];
  }

  [[nodiscard]] std::string paint() const {
    if (stroked()) {
      return "fill='none' stroke='" + ink() +
             (style == plot::Style::line ? "' stroke-width='2'"
                                         : "' stroke-width='1.6' stroke-dasharray='4 4.5'");
    }
    return "fill='" + ink() +
           (style == plot::Style::area ? "' fill-opacity='.14'" : "' fill-opacity='.85'");
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
