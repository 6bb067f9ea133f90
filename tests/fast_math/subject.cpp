#include "subject.hpp"

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

template <class T>
std::array<T, 11> functions_of(detail::simd::Pack<T> a) {
  const auto first = [](auto... packs) { return std::array{packs.array()[0]...}; };
  return first(tanh(a), sigmoid(a), softplus(a), expm1(a), exp(a), erf(a), sin(a), cos(a),
               log1p(abs(a)), log(abs(a)), sqrt(abs(a)));
}

fast::Step step_with(auto optimizer, float weight, float x, float target) {
  Model<Seq<Linear<1, 1, NoBias>>> model;
  model.set<"0.weight">({weight});
  Trainer trainer{model, MSE{}, optimizer};
  const float loss = trainer.step(std::array{x}, std::array{target});
  return {loss, model.get<"0.weight">()[0]};
}

}  // namespace

std::array<float, 11> fast::functions(float x) { return functions_of<float>(x); }
std::array<double, 11> fast::functions(double x) { return functions_of<double>(x); }

float fast::naive_sigmoid(float x) {
  return Model<Seq<Input<1>, Activation<1 / (1 + dsl::exp(-dsl::x))>>>{}({x})[0];
}

std::array<float, 2> fast::normalised(std::array<float, 2> row) {
  return Model<Seq<LayerNorm<2, 0>, Softmax>>{}(row);
}

fast::Step fast::step(float weight, float x, float target) {
  return step_with(SGD{.lr = 0.25}, weight, x, target);
}

fast::Step fast::adam_step(float weight, float x, float target) {
  return step_with(Adam{.lr = 0.25}, weight, x, target);
}
