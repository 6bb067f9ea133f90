// The loss comes before the optimiser.
// expect: a model, then a loss

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto swapped_arguments() {
  Model<Linear<2, 1>> model;
#ifndef MENDED
  Trainer trainer{model, Adam{}, MSE{}};
#else
  Trainer trainer{model, MSE{}, Adam{}};
#endif
  return trainer.step(std::array{1.0F, 2.0F}, std::array{3.0F});
}
