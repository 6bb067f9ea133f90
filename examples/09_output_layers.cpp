// The output layer follows the task, and the loss follows the output layer.
//
//   a number                       Identity   MSE
//   two classes, or many labels    Sigmoid    BinaryCrossEntropy
//   one class of many              Softmax    CrossEntropy

#include <array>
#include <cmath>
#include <iostream>
#include <vector>

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

using Point = std::array<float, 2>;

template <class Output>
using Net = Seq<Linear<2, 3>, Output>;

template <class Output>
auto trained(auto loss, const std::vector<Point>& points, const auto& targets) {
  Model<Net<Output>> model;
  Trainer trainer{model, loss, Adam{.lr = 0.1}};
  for (int step = 0; step < 500; ++step) trainer.step(points, targets);
  return model;
}

// Prints three values, and returns whether they are near those expected.
bool show(const char* name, const auto& found, std::array<float, 3> expected, float margin) {
  std::cout << name << found[0] << ", " << found[1] << ", " << found[2] << '\n';
  return std::hypot(found[0] - expected[0], found[1] - expected[1], found[2] - expected[2]) <
         margin;
}

}  // namespace

int main() {
  std::vector<Point> points;
  std::vector<float> numbers;
  std::vector<float> flags;
  std::vector<int> classes;
  for (int i = 0; i < 90; ++i) {
    const auto angle = static_cast<float>(2.1 * (i % 3) + 0.8 * std::sin(i * i));
    const auto radius = static_cast<float>(1.2 + 0.8 * std::cos(7 * i));
    const auto [x, y] =
        points.emplace_back(Point{radius * std::cos(angle), radius * std::sin(angle)});
    numbers.insert(numbers.end(), {x + y, x - y, 10});
    for (const bool flag : {x > 0, y > 0, x + y < 0}) flags.push_back(flag ? 1 : 0);
    classes.push_back(i % 3);
  }

  const Point point{1.5F, 0.5F};
  std::cout << "At (1.5, 0.5)\n";
  bool right = show("x + y, x - y and 10: ", trained<Identity>(MSE{}, points, numbers)(point),
                    {2, 1, 10}, 0.01F);
  right &= show("is x > 0, is y > 0, is x + y < 0: ",
                trained<Sigmoid>(BinaryCrossEntropy{}, points, flags)(point), {1, 1, 0}, 0.05F);
  const auto model = trained<Softmax>(CrossEntropy{}, points, classes);
  right &= show("the chance of each class: ", model(point), {1, 0, 0}, 0.05F);

  // Softmax keeps the order of its inputs, so `classify` skips it.
  std::cout << "the class: " << model.classify(point) << "\n\n";
  right &= model.classify(point) == 0;

  // A row's gradient before the softmax, and so that of the bias, is probabilities minus target.
  Model<Net<Softmax>> fresh;
  Trainer trainer{fresh, CrossEntropy{}, Adam{}};
  trainer.backward(std::vector{point}, std::vector{2});
  const auto [p0, p1, p2] = fresh(point);
  std::cout << "Before training the chances are " << p0 << ", " << p1 << ", " << p2 << '\n';
  right &= show("and for class 2 the gradient is ", trainer.gradient<"0.bias">(), {p0, p1, p2 - 1},
                1e-6F);

  return right ? 0 : 1;
}
