// One hidden layer fits a curve better as it widens.

#include <cmath>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include <typenet/io/plot.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

constexpr plot::Range range{-3, 3};

// Adds the fitted curve to the chart, and returns its mean squared error.
template <std::size_t Width>
double approximate(const plot::Series& target, plot::Chart& chart) {
  Model<Seq<Linear<1, Width>, Tanh, Linear<Width, 1>>, double> model;
  Trainer trainer{model, MSE{}, Adam{.lr = 0.05}};
  double error = 0;
  for (int step = 0; step < 3000; ++step) {
    error = trainer.step(target.x, target.y);
    trainer.optimizer().lr *= 0.999;
  }
  const std::string label = "width " + std::to_string(Width);
  chart.series.push_back(plot::curve(label, [&](double x) { return model({x})[0]; }, range));
  std::cout << label << ": the mean squared error is " << error << '\n';
  return error;
}

}  // namespace

int main() {
  plot::Series target = plot::curve(
      "target", [](double x) { return std::sin(3 * x) + x / 2; }, range, plot::Style::dashed);
  plot::Chart chart{.title = "One hidden layer of tanh", .x_label = "x", .y_label = "y"};
  const double narrow = approximate<1>(target, chart);
  const double middling = approximate<3>(target, chart);
  const double wide = approximate<16>(target, chart);

  target.color = -1;
  chart.series.push_back(target);
  plot::save(chart, "approximation.svg");
  std::cout << "\nWrote approximation.svg\n";
  return narrow > middling && middling > wide && wide < 0.005 ? 0 : 1;
}
