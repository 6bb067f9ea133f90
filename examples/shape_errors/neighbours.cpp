// Layer 0 gives 7 values and layer 2 takes 8.
// expect: does not take the width
// expect: AtLayer<2>, .*Expected<8>, .*Given<7>

#include <typenet/typenet.hpp>

using namespace typenet;

auto neighbours() {
#ifndef MENDED
  using Net = Seq<Linear<3, 7>, ReLU, Linear<8, 1>>;
#else
  using Net = Seq<Linear<3, 7>, ReLU, Linear<7, 1>>;
#endif
  const Model<Net> model;
  return model({1, 2, 3});
}
