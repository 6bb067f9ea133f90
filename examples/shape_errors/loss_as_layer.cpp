// A loss belongs to the trainer, and not to the network.
// expect: this is not a layer
// expect: AtLayer<1>

#include <typenet/typenet.hpp>

using namespace typenet;

auto loss_as_layer() {
#ifndef MENDED
  using Net = Seq<Linear<3, 1>, MSE>;
#else
  using Net = Seq<Linear<3, 1>>;
#endif
  const Model<Net> model;
  return model({1, 2, 3});
}
