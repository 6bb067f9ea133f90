// The net gives 2 values and each target has 4.
// expect: target's width
// expect: Expected<2>, .*Given<4>

#include <array>
#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto target_rows(std::span<const float> inputs) {
  Model<Seq<Linear<3, 2>>> model;
  Trainer trainer{model, MSE{}, SGD{}};
#ifndef MENDED
  const std::array<std::array<float, 4>, 10> targets{};
#else
  const std::array<std::array<float, 2>, 10> targets{};
#endif
  return trainer.fit(inputs, targets);
}
