// A network is only a type. It is a model that has weights to train.
// expect: make a Model<Net> first

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto network_for_model() {
  using Net = Seq<Linear<2, 1>>;
#ifndef MENDED
  Net model;
#else
  Model<Net> model;
#endif
  Trainer trainer{model, MSE{}, Adam{}};
  return trainer.step(std::array{1.0F, 2.0F}, std::array{3.0F});
}
