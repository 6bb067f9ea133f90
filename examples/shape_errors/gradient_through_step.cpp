// Step has slope 0, so no gradient comes through it.
// expect: Step has no slope

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto gradient_through_step(std::span<const float> x, std::span<const float> t) {
  Model<Perceptron<3>> model;
#ifndef MENDED
  Trainer trainer{model, MSE{}, SGD{}};
#else
  Trainer trainer{model, PerceptronRule{}, SGD{}};
#endif
  return trainer.step(x, t);
}
