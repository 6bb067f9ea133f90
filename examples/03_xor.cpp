// No straight line parts the rows of XOR, so a perceptron fails. A small smooth network learns it.

#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

#include <typenet/io/plot.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

int main() {
  const std::vector<std::array<float, 2>> bits{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const std::vector<float> either{0, 1, 1, 0};

  Model<Perceptron<2>> perceptron;
  Trainer rule{perceptron, PerceptronRule{}, SGD{.lr = 0.1}};
  float fewest = 1;
  for (int step = 0; step < 1000; ++step) fewest = std::fmin(fewest, rule.step(bits, either));
  std::cout << "At its best in 1000 steps, the perceptron has " << 4 * fewest << " of 4 wrong.\n\n";

  Model<Seq<Linear<2, 8>, Tanh, Linear<8, 1>, Sigmoid>> model{Seed{1}};
  Trainer trainer{model, BinaryCrossEntropy{}, Adam{.lr = 0.05}};
  const History history = trainer.fit(bits, either, {.epochs = 300});

  bool right = fewest > 0;
  for (std::size_t row = 0; row < bits.size(); ++row) {
    const auto [output] = model(bits[row]);
    std::cout << bits[row][0] << " XOR " << bits[row][1] << " = " << output << '\n';
    right &= std::abs(output - either[row]) < 0.02F;
  }

  plot::save({plot::boundary(model, bits, either, "XOR"), plot::history(history)}, "xor.svg");
  std::cout << "\nWrote xor.svg\n";
  return right ? 0 : 1;
}
