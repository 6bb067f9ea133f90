// What a picture shows, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::plot {

enum class Style : std::uint8_t { line, dashed, points, bars, area };

/// Points that are drawn in one style and colour. A point that is not finite is left out, and makes
/// a gap in a line or an area.
struct Series {
  std::string label{};      ///< A series with no label is left out of the legend.
  std::vector<double> x{};  ///< If this is empty: 1, 2, 3...
  std::vector<double> y{};
  Style style = Style::line;
  /// An index into the palette, which repeats, or -1 for dark grey. The default is the series'
  /// index in its chart.
  std::optional<int> color{};
};

struct Range {
  double low = 0;
  double high = 1;
};

struct Chart {
  std::string title{};
  std::string x_label{};
  std::string y_label{};
  std::vector<Series> series{};
  bool log_y = false;  ///< Values that are not above 0 are then left out.
  /// By default the axes fit the data.
  std::optional<Range> x_range{};
  std::optional<Range> y_range{};
};

}  // namespace typenet::inline TYPENET_TARGET::plot
