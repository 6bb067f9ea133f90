// A Linear works on the last axis. To give it a whole image, flatten that first.
// expect: put Flatten before it
// expect: Expected<784>, .*Given<1, 28, 28>

#include <typenet/typenet.hpp>

using namespace typenet;

auto missing_flatten() {
#ifndef MENDED
  using Net = Seq<Input<1, 28, 28>, Linear<784, 10>>;
#else
  using Net = Seq<Input<1, 28, 28>, Flatten, Linear<784, 10>>;
#endif
  return Model<Net>{};
}
