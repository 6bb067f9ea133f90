// The first neurons: a weighted sum and a threshold. Set by hand they are logic gates, and Hebb's
// rule is the first that sets them from data.

#include <array>
#include <cstddef>
#include <iostream>

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

using Table = std::array<float, 4>;
constexpr std::array<std::array<float, 2>, 4> bits{{{0, 0}, {0, 1}, {1, 0}, {1, 1}}};

Table show(const char* name, const auto& gate) {
  Table table{};
  std::cout << name;
  for (std::size_t row = 0; row < bits.size(); ++row) {
    table[row] = gate(bits[row])[0];
    std::cout << "   " << bits[row][0] << bits[row][1] << " -> " << table[row];
  }
  std::cout << '\n';
  return table;
}

// It fires when weight * (x0 + x1) + bias >= 0.
Model<Perceptron<2>> neuron(float weight, float bias) {
  Model<Perceptron<2>> model;
  model.set<"0.weight">({weight, weight});
  model.set<"0.bias">({bias});
  return model;
}

}  // namespace

int main() {
  bool right = show("AND ", neuron(1, -2)) == Table{0, 0, 0, 1};
  right &= show("OR  ", neuron(1, -1)) == Table{0, 1, 1, 1};
  right &= show("NAND", neuron(-1, 1)) == Table{1, 1, 1, 0};

  // No one neuron gives XOR. Two layers do: OR and NAND, then AND.
  Model<Seq<Linear<2, 2>, Step, Linear<2, 1>, Step>> two_layers;
  two_layers.set<"0.weight">({1, 1, -1, -1});
  two_layers.set<"0.bias">({-1, 1});
  two_layers.set<"2.weight">({1, 1});
  two_layers.set<"2.bias">({-2});
  right &= show("XOR ", two_layers) == Table{0, 1, 1, 0};

  // A weight grows when its input and the output are active together.
  auto learner = neuron(0, 0);
  Trainer hebb{learner, HebbRule{}, SGD{.lr = 1}};
  const auto weights = learner.get<"0.weight">();
  std::cout << "\nHebb's rule, with an output that follows the second input:\n";
  for (const auto& input : bits) {
    hebb.step(input, std::array{input[1]});
    std::cout << "after " << input[0] << input[1] << " -> " << input[1] << " the weights are "
              << weights[0] << " and " << weights[1] << '\n';
  }
  return right && weights[0] == 1 && weights[1] == 2 ? 0 : 1;
}
