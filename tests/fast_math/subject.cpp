#include "subject.hpp"

#include <typenet/typenet.hpp>

using namespace typenet;

std::array<float, 8> fast::functions(float x) {
  const simd::Pack<float> a = x;
  const auto first = [](auto... packs) { return std::array{packs.array()[0]...}; };
  return first(tanh(a), sigmoid(a), softplus(a), expm1(a), exp(a), erf(a), sin(a), log1p(abs(a)));
}

float fast::naive_sigmoid(float x) {
  return Model<Seq<Input<1>, Activation<1 / (1 + dsl::exp(-dsl::x))>>>{}({x})[0];
}

std::array<float, 2> fast::normalised(std::array<float, 2> row) {
  return Model<Seq<LayerNorm<2, 0>, Softmax>>{}(row);
}

fast::Step fast::step(float weight, float x, float target) {
  Model<Seq<Linear<1, 1, NoBias>>> model;
  model.set<"0.weight">({weight});
  Trainer trainer{model, MSE{}, SGD{.lr = 0.25}};
  const float loss = trainer.step(std::array{x}, std::array{target});
  return {loss, model.get<"0.weight">()[0]};
}
