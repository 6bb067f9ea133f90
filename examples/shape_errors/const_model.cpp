// Training changes the model.
// expect: cannot be const

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto const_model() {
#ifndef MENDED
  const Model<Linear<2, 1>> model;
#else
  Model<Linear<2, 1>> model;
#endif
  Trainer trainer{model, MSE{}, Adam{}};
  return trainer.step(std::array{1.0F, 2.0F}, std::array{3.0F});
}
