// Traces the regions of a plane that a classifier makes, by marching squares.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include <typenet/io/plot/marks.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::svg {

/// Appends a run of points to a series, and a gap after it.
inline void append(plot::Series& series, const Run& run) {
  for (const Point point : run) {
    series.x.push_back(point.x);
    series.y.push_back(point.y);
  }
  series.x.push_back(simd::Format<double>::nan);
  series.y.push_back(simd::Format<double>::nan);
}

class Regions {
 public:
  Regions(std::size_t classes, plot::Range x, plot::Range y,
          std::function<std::size_t(Point)> classify)
      : classify_{std::move(classify)} {
    for (std::size_t i = 0; i < classes; ++i) {
      areas.push_back({.style = plot::Style::area, .color = static_cast<int>(i)});
    }
    const auto sample_row = [&](std::size_t row) {
      const auto step = [](plot::Range range, std::size_t i) {
        return std::lerp(range.low, range.high, static_cast<double>(i) / cells);
      };
      Row samples;
      for (std::size_t i = 0; i <= cells; ++i) samples[i] = sample({step(x, i), step(y, row)});
      return samples;
    };
    Row below = sample_row(0);
    for (std::size_t row = 1; row <= cells; ++row) {
      const Row above = sample_row(row);
      trace(below, above);
      below = above;
    }
  }

  std::vector<plot::Series> areas;  ///< One for each class.
  plot::Series border{.label = "boundary", .color = -1};

 private:
  static constexpr std::size_t cells = 64;

  struct Sample {
    Point at;
    std::size_t label;
  };
  using Row = std::array<Sample, cells + 1>;
  using Corners = std::array<Sample, 4>;

  [[nodiscard]] Sample sample(Point at) const { return {at, classify_(at)}; }

  /// Traces the cells between two rows of samples. Neighbouring cells that lie wholly in one class
  /// are merged into one rectangle.
  void trace(const Row& below, const Row& above) {
    for (std::size_t begin = 0, end = 1; begin < cells; begin = end++) {
      const auto alike = [&](std::size_t i) {
        return below[i].label == below[begin].label && above[i].label == below[begin].label;
      };
      while (alike(begin) && alike(end) && end < cells && alike(end + 1)) ++end;
      split({below[begin], below[end], above[end], above[begin]});
    }
  }

  /// Gives each class its part of a cell. Where more than two parts meet, they do so in the middle.
  void split(const Corners& corners) {
    // A cut (i, p) says that the class changes at p, on the edge from corner i to the next.
    std::vector<std::pair<std::size_t, Point>> cuts;
    for (std::size_t i = 0; i < 4; ++i) {
      const Sample& next = corners[(i + 1) % 4];
      if (corners[i].label != next.label) cuts.emplace_back(i, crossing(corners[i], next));
    }
    if (cuts.empty()) {
      append(areas[corners[0].label], {corners[0].at, corners[1].at, corners[2].at, corners[3].at});
      return;
    }
    Point middle{0, 0};
    for (const auto& [corner, at] : cuts) {
      const auto count = static_cast<double>(cuts.size());
      middle = {middle.x + at.x / count, middle.y + at.y / count};
    }
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      const auto& [from, start] = cuts[i];
      const auto& [to, finish] = cuts[(i + 1) % cuts.size()];
      Run part{start};
      for (std::size_t corner = from; corner != to;) part.push_back(corners[++corner %= 4].at);
      part.push_back(finish);
      if (cuts.size() > 2) {
        part.push_back(middle);
        append(border, {start, middle});
      } else if (i == 0) {
        append(border, {start, finish});
      }
      append(areas[corners[to].label], part);
    }
  }

  /// Where the class changes between two samples, by bisection.
  [[nodiscard]] Point crossing(Sample a, Sample b) const {
    // A fixed order makes the two cells that share this edge find the same point.
    if (b.label < a.label) std::swap(a, b);
    for (int i = 0; i < 8; ++i) {
      const Sample half = sample({(a.at.x + b.at.x) / 2, (a.at.y + b.at.y) / 2});
      (half.label == a.label ? a : b) = half;
    }
    return a.at;
  }

  std::function<std::size_t(Point)> classify_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::svg
