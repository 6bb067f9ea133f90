#include <vector>

#include <typenet/typenet.hpp>

using namespace typenet;

float train(const std::vector<float>& inputs, const std::vector<float>& targets) {
  Model<Seq<Linear<3, 4>, ReLU, Linear<4, 1>, Sigmoid>> model{Seed{42}};
  Trainer trainer{model, BinaryCrossEntropy{}, Adam{.lr = 0.01}};
  trainer.fit(inputs, targets, {.epochs = 100});
  return model({0.5F, -1.0F, 2.0F})[0];
}
