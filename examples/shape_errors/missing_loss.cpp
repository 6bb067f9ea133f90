// A step needs a loss.
// expect: this trainer has no loss

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto missing_loss() {
  Model<Linear<2, 1>> model;
#ifndef MENDED
  Trainer trainer{model, Adam{}};
#else
  Trainer trainer{model, MSE{}, Adam{}};
#endif
  return trainer.step(std::array{1.0F, 2.0F}, std::array{3.0F});
}
