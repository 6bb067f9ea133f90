// The net takes 3 values and each row to train on has 5.
// expect: number of inputs
// expect: Expected<3>, .*Given<5>

#include <array>
#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto training_rows(std::span<const float> targets) {
  Model<Seq<Linear<3, 2>>> model;
  Trainer trainer{model, MSE{}, SGD{}};
#ifndef MENDED
  const std::array<std::array<float, 5>, 10> inputs{};
#else
  const std::array<std::array<float, 3>, 10> inputs{};
#endif
  return trainer.step(inputs, targets);
}
