// Dropout takes a probability, and not a percentage.
// expect: from 0 to 1
// expect: AtLayer<1>

#include <typenet/typenet.hpp>

using namespace typenet;

auto dropout_in_percent() {
#ifndef MENDED
  using Net = Seq<Linear<3, 8>, Dropout<20>, Linear<8, 1>>;
#else
  using Net = Seq<Linear<3, 8>, Dropout<0.2>, Linear<8, 1>>;
#endif
  const Model<Net> model;
  return model({1, 2, 3});
}
