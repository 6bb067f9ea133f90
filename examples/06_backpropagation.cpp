// Backpropagation on three weights, small enough to follow by hand.
//
//   forward:    1 --(x 2)--> 2 --(x 3)--> 6 --(x -1)--> -6     the loss is (-6 - 0)^2 / 2 = 18
//   backward:        18 <--(x 3)-- 6 <--(x -1)-- -6            the loss's slope by each value
//
// A weight's gradient is the value that went in times the slope that came back: 1 * 18, 2 * 6 and
// 6 * -6. Both ReLUs are active, and so pass everything on.

#include <array>
#include <cmath>
#include <iostream>

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

using Weight = Linear<1, 1, NoBias>;
using Net = Seq<Weight, ReLU, Weight, ReLU, Weight>;
using Three = std::array<double, 3>;

// Prints three values, and returns whether they are those worked out by hand.
bool show(const char* name, Three found, Three by_hand) {
  std::cout << name << found[0] << ", " << found[1] << ", " << found[2] << '\n';
  return std::hypot(found[0] - by_hand[0], found[1] - by_hand[1], found[2] - by_hand[2]) < 1e-12;
}

Three gradients(const auto& trainer) {
  return {trainer.template gradient<"0.weight">()[0], trainer.template gradient<"2.weight">()[0],
          trainer.template gradient<"4.weight">()[0]};
}

}  // namespace

int main() {
  const std::array input{1.0};
  const std::array target{0.0};
  Model<Net, double> model;
  model.set<"0.weight">({2});
  model.set<"2.weight">({3});
  model.set<"4.weight">({-1});
  auto twin = model;

  Trainer half{model, HalfMSE{}, SGD{.lr = 0.01}};
  std::cout << "output: " << model(input)[0] << "\nHalfMSE: " << half.backward(input, target)
            << '\n';
  bool right = show("gradients: ", gradients(half), {18, 12, -36});
  half.update();
  right &=
      show("weights after a step: ",
           {model.get<"0.weight">()[0], model.get<"2.weight">()[0], model.get<"4.weight">()[0]},
           {1.82, 2.88, -0.64});

  Trainer whole{twin, MSE{}, SGD{.lr = 0.01}};
  std::cout << "\nMSE: " << whole.backward(input, target) << '\n';
  right &= show("gradients: ", gradients(whole), {36, 24, -72});
  for (int step = 0; step < 100; ++step) whole.step(input, target);
  const double loss = whole.backward(input, target);
  std::cout << "MSE after 100 steps: " << loss << '\n';
  return right && loss < 1e-9 ? 0 : 1;
}
