// Writes policy.onnx in the working directory: a network that imitates a linear controller whose
// motor gives at most 10 N.

#include <cmath>
#include <iostream>
#include <random>
#include <vector>

#include <typenet/io/onnx.hpp>
#include <typenet/typenet.hpp>

#include "cart_pole.hpp"

using namespace typenet;

int main() {
  std::mt19937 engine;
  std::normal_distribution<float> normal;
  std::vector<State> states(4096);
  std::vector<float> forces;
  for (auto& [position, speed, angle, rate] : states) {
    position = normal(engine);
    speed = normal(engine);
    angle = 0.15f * normal(engine);
    rate = 0.6f * normal(engine);
    forces.push_back(10 * std::tanh((position + 2.3f * speed + 32 * angle + 8 * rate) / 10));
  }

  Model<Seq<Linear<4, 16>, Tanh, Linear<16, 1>>> policy;
  Trainer trainer{policy, MSE{}, Adam{.lr = 0.02}};
  const History history =
      trainer.fit(states, forces, {.epochs = 200, .schedule = schedule::Cosine{}});
  std::cout << "Mean squared error: " << history.loss.back() << " N^2\n";
  save_onnx(policy, "policy.onnx");
}
