// The perceptron learns from its mistakes to tell heavy people from light ones. With Sigmoid for
// Step it is logistic regression, which also says how sure it is.

#include <array>
#include <cmath>
#include <iostream>
#include <vector>

#include <typenet/io/plot.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

int main() {
  using People = std::vector<std::array<double, 2>>;  // Height in cm, and weight in kg.
  const People people{{175, 71}, {160, 63}, {172, 69}, {162, 65}, {170, 66},
                      {164, 67}, {168, 64}, {166, 69}, {165, 62}, {168, 72}};
  const std::vector<double> heavy{0, 1, 0, 1, 0, 1, 0, 1, 0, 1};

  // MinMax brings each feature to 0..1. It is part of the model, and `fit` sets it from the data.
  Model<Seq<MinMax<2>, Linear<2, 1>, Step>, double> perceptron;
  perceptron.initialize(init::Zeros{});
  std::vector<double> mistakes;
  const auto count_mistakes = [&](Epoch& epoch) {
    mistakes.push_back(std::round(epoch.loss * static_cast<double>(people.size())));
    std::cout << "epoch " << epoch.index + 1 << ": " << mistakes.back() << " mistakes\n";
    epoch.stop = epoch.loss == 0;
  };
  Trainer{perceptron, PerceptronRule{}, SGD{.lr = 0.5}}.fit(
      people, heavy,
      {.epochs = 100, .batch_size = 1, .shuffle = false, .on_epoch = count_mistakes});
  const auto w = perceptron.get<"1.weight">();
  const double b = perceptron.get<"1.bias">()[0];
  std::cout << "w = (" << w[0] << ", " << w[1] << "), b = " << b << "\n\n";

  Model<Seq<MinMax<2>, Linear<2, 1>, Sigmoid>, double> logistic;
  Trainer{logistic, BinaryCrossEntropy{}, SGD{.lr = 2}}.fit(people, heavy, {.epochs = 200});

  std::vector<double> answers;
  bool agree = true;
  for (const auto& person : People{{168, 48}, {162, 82}, {175, 70}}) {
    answers.push_back(perceptron(person)[0]);
    const auto [probability] = logistic(person);
    agree &= std::round(probability) == answers.back();
    std::cout << person[0] << " cm, " << person[1] << " kg: the perceptron says " << answers.back()
              << ", logistic regression " << probability << '\n';
  }

  plot::Chart boundary = plot::boundary(perceptron, people, heavy, "Light (0) or heavy (1)");
  boundary.x_label = "height (cm)";
  boundary.y_label = "weight (kg)";
  const plot::Chart progress{.title = "Mistakes by epoch",
                             .x_label = "epoch",
                             .y_label = "mistakes",
                             .series = {{.y = mistakes, .style = plot::Style::bars}}};
  plot::save({boundary, progress}, "perceptron.svg");
  std::cout << "\nWrote perceptron.svg\n";

  const bool right = mistakes == std::vector<double>{9, 4, 4, 2, 0} &&
                     std::hypot(w[0] + 1.7, w[1] - 0.65, b - 0.5) < 1e-9 &&
                     answers == std::vector<double>{0, 1, 0};
  return right && agree ? 0 : 1;
}
