#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <typenet/io/plot.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Texts = std::vector<std::string>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

std::string draw(const plot::Chart& chart) { return plot::svg({chart}); }

// What stands between each `opening` and the next `closing`.
Texts between(const std::string& svg, const std::string& opening, char closing) {
  Texts found;
  for (auto at = svg.find(opening); at != std::string::npos; at = svg.find(opening, at)) {
    at += opening.size();
    found.push_back(svg.substr(at, svg.find(closing, at) - at));
  }
  return found;
}

Texts x_ticks(const std::string& svg) { return between(svg, "' text-anchor='middle'>", '<'); }
Texts y_ticks(const std::string& svg) { return between(svg, "text-anchor='end'>", '<'); }

// Of the polygons in a series, by the shoelace formula.
double area(const plot::Series& series) {
  double twice = 0;
  for (std::size_t i = 0, first = 0; i < series.x.size(); ++i) {
    if (std::isnan(series.x[i])) {
      first = i + 1;
      continue;
    }
    const std::size_t next = std::isnan(series.x[i + 1]) ? first : i + 1;
    twice += series.x[i] * series.y[next] - series.x[next] * series.y[i];
  }
  return twice / 2;
}

}  // namespace

TEST_CASE("A history has whole epochs, a legend, and a log axis when the loss falls far") {
  const std::string gentle = draw(plot::history({.loss = {3, 2, 1}, .validation_loss = {}}));
  CHECK(x_ticks(gentle) == Texts{"1", "2", "3", "epoch"});
  CHECK(y_ticks(gentle) == Texts{"1", "2", "3"});
  CHECK_THAT(gentle, contains(">training<") && !contains("validation"));

  const std::string steep = draw(plot::history({.loss = {1, 1e-4}, .validation_loss = {1, 0.1}}));
  CHECK(y_ticks(steep) == Texts{"1e-4", "0.001", "0.01", "0.1", "1"});
  CHECK_THAT(steep, contains(">validation<"));

  CHECK(y_ticks(draw(plot::history({.loss = {60, 1}, .validation_loss = {}}))) ==
        Texts{"1", "2", "5", "10", "20", "50"});
}

TEST_CASE("An activation is drawn with its derivative") {
  const plot::Chart chart = plot::activation<Activation<dsl::x * dsl::x * dsl::x>>("cube", {-2, 1});
  REQUIRE(chart.series.size() == 2);
  Values cubes;
  Values slopes;
  for (const double x : chart.series[0].x) {
    cubes.push_back(x * x * x);
    slopes.push_back(3 * x * x);
  }
  CHECK(cubes.front() == -8);
  CHECK(cubes.back() == 1);
  CHECK_THAT(chart.series[0].y, Near(cubes, 1e-12));
  CHECK_THAT(chart.series[1].y, Near(slopes, 1e-12));
  CHECK(plot::activation<LeakyReLU<0.2>>().title == "LeakyReLU<0.2>");
}

TEST_CASE("A boundary lies where the class changes") {
  Model<Perceptron<2>> model;
  model.set<"0.weight">({2, -1});
  model.set<"0.bias">({-0.3F});
  const std::vector<float> points{0, 0, 1, 1, 0, 1};
  const plot::Chart chart = plot::boundary(model, points, std::vector<float>{0, 1, 0});

  REQUIRE(chart.series.size() == 5);  // Two areas, the boundary, and two sets of points.
  const plot::Series& border = chart.series[2];
  Values distances;
  for (std::size_t i = 0; i < border.x.size(); ++i) {
    if (!std::isnan(border.x[i])) distances.push_back(2 * border.x[i] - border.y[i] - 0.3);
  }
  CHECK(distances.size() > 100);
  CHECK_THAT(distances, Near(Values(distances.size()), 1e-3));
  // The frame is from -0.12 to 1.12 both ways, and at half its height the boundary is at x = 0.4.
  CHECK(area(chart.series[0]) == Approx(1.24 * 0.52).margin(1e-3));
  CHECK(area(chart.series[1]) == Approx(1.24 * 0.72).margin(1e-3));

  CHECK(draw(plot::boundary(model, points, std::vector{0, 1, 0})) == draw(chart));
  CHECK_THAT(error_of([&] { return plot::boundary(model, points, std::vector{0, 2, 0}); }),
             contains("label 2"));
  CHECK_THAT(error_of([&] { return plot::boundary(model, points, std::vector{0, 1}); }),
             contains("3 rows of inputs but 2"));
  CHECK_THAT(draw(plot::boundary(model, std::vector<float>{}, std::vector<int>{})),
             contains(">boundary<"));
}

TEST_CASE("The regions of three classes fill the frame") {
  Model<Linear<2, 3, NoBias>> model;
  model.set<"weight">({1, 0, 0, 1, -1, -1});
  const std::vector<float> points{2, 0, 0, 2, -1, -1};
  const plot::Chart chart =
      plot::boundary(model, points, std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1});
  CHECK(area(chart.series[0]) + area(chart.series[1]) + area(chart.series[2]) ==
        Approx(3.72 * 3.72).margin(1e-9));
  CHECK(area(chart.series[0]) == Approx(area(chart.series[1])).margin(1e-3));
  CHECK(chart.series[6].label == "class 2");
  CHECK(chart.series[6].x[0] == -1);
}

TEST_CASE("Points that overlap deepen their colour, and no outline covers them") {
  // A viewer blends each path with those before it, but fills the parts of one path only once.
  Values x(2000, 0.5);
  x.back() = 0.9;
  const plot::Chart scatter{.series = {{.x = x, .y = x, .style = plot::Style::points}}};
  const plot::Chart classes = plot::boundary(Model<Perceptron<2>>{}, std::vector<float>(4000, 0.5F),
                                             std::vector<int>(2000, 0));
  for (const std::string& svg : {draw(scatter), draw(classes)}) {
    const std::size_t start = svg.rfind("<g fill='#0072b2'");
    REQUIRE(start != std::string::npos);
    const std::string group = svg.substr(start, svg.find("</g>", start) - start);
    const Texts paths = between(group, "<path d='", '\'');
    REQUIRE(paths.size() == 2000);
    CHECK(std::count(paths.begin(), paths.end(), paths[0]) >= 1999);
    CHECK(group.find("stroke") == std::string::npos);
    const double opacity = std::stod(between(group, "fill-opacity='", '\'').at(0));
    CHECK((opacity > 0.1 && opacity < 0.5));
  }
}

TEST_CASE("Any text stays text") {
  const std::string svg = draw({.title = "a < b && <script>",
                                .x_label = "\xce\xbcm \xff\x01\xed\xa0\x80!\xe2",
                                .series = {{.label = "]]>", .y = {1}}}});
  CHECK_THAT(svg, contains(">a &lt; b &amp;&amp; &lt;script&gt;<"));
  CHECK_THAT(svg, contains(">\xce\xbcm      ! <"));
  CHECK_THAT(svg, contains(">]]&gt;<"));
}

TEST_CASE("A value that is not finite breaks the line") {
  const std::string svg = draw({.series = {{.y = {0, 1, not_a_number, -infinity, 1, 0}}}});
  const std::string path = between(svg, " d='", '\'').back();
  CHECK(std::count(path.begin(), path.end(), 'M') == 2);
  CHECK(std::count(path.begin(), path.end(), 'L') == 2);
  CHECK(y_ticks(svg) == Texts{"0", "1"});
}

TEST_CASE("Empty, constant and extreme data get finite coordinates and distinct ticks") {
  const Values y =
      GENERATE(Values{}, Values{not_a_number}, Values{0}, Values{-5, -5}, Values{1.7e308, -1.7e308},
               Values{1.7e308}, Values{5e-324, 0}, Values{1e6, 1e6 + 1e-3}, Values{1e15, 1e15 + 1});
  const auto style = GENERATE(plot::Style::line, plot::Style::bars);
  const bool log = GENERATE(false, true);
  CAPTURE(y, style, log);
  const std::string svg = draw({.series = {{.x = y, .y = y, .style = style}}, .log_y = log});
  CHECK_THAT(svg, !contains("nan") && !contains("inf"));
  const Texts ticks = y_ticks(svg);
  CHECK(ticks.size() >= 2);
  CHECK(std::adjacent_find(ticks.begin(), ticks.end()) == ticks.end());
}

TEST_CASE("A chart that makes no sense is an error") {
  CHECK_THAT(error_of([] { return draw({.series = {{"a", {1, 2}, {1}}}}); }),
             contains("\"a\" has 2 values of x but 1 of y"));
  CHECK_THAT(error_of([] { return draw({.x_range = plot::Range{1, 1}}); }), contains("1 to 1"));
  CHECK_THAT(error_of([] { return plot::activation<ReLU>("", {0, infinity}); }), contains("inf"));
}

TEST_CASE("Saving writes the charts in a grid, or names the path that failed") {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::temp_directory_path() / ("typenet-plot-" + std::to_string(std::random_device{}()));
  const fs::path path = folder / "charts.svg";
  const std::vector<plot::Chart> charts(3);
  CHECK_THAT(error_of([&] { plot::save(charts, path); }), contains(path.string()));

  fs::create_directory(folder);
  plot::save(charts, path, 2);
  std::ifstream file{path};
  const std::string svg{std::istreambuf_iterator<char>{file}, {}};
  CHECK(svg == plot::svg(charts, 2));
  CHECK(between(svg, "translate(", ')') == Texts{"0 0", "440 0", "0 330"});
  fs::remove_all(folder);
}
