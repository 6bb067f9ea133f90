// An activation and a loss in a line each. The compiler makes their derivatives.

#include <cmath>
#include <iostream>
#include <vector>

#include <typenet/typenet.hpp>

namespace mine {

using namespace typenet::dsl;  // x is an activation's input; y is a prediction and t its target.

struct Mish : typenet::Activation<x * tanh(softplus(x))> {};
struct Relative : typenet::Loss<square((y - t) / t)> {};

}  // namespace mine

using namespace typenet;

int main() {
  // These targets span a factor of 50. MSE would neglect the small ones.
  std::vector<float> inputs;
  std::vector<float> targets;
  for (int i = -20; i <= 20; ++i) {
    inputs.push_back(static_cast<float>(i) / 10);
    targets.push_back(std::exp(inputs.back()));
  }

  Model<Seq<Linear<1, 8>, mine::Mish, Linear<8, 1>>> model;
  Trainer trainer{model, mine::Relative{}, Adam{.lr = 0.03}};
  trainer.fit(inputs, targets, {.epochs = 2000, .batch_size = 64, .schedule = schedule::Cosine{}});

  bool right = true;
  for (const float x : {-1.75F, -0.25F, 1.75F}) {
    const auto [y] = model({x});
    std::cout << "exp(" << x << ") is " << std::exp(x) << ", and the network says " << y << '\n';
    right &= std::abs(y / std::exp(x) - 1) < 0.02F;
  }
  return right ? 0 : 1;
}
