// A Reshape keeps the number of values.
// expect: another number of values than its input
// expect: Expected<4, 7>, .*Given<3, 8>

#include <typenet/typenet.hpp>

using namespace typenet;

auto reshape_size() {
#ifndef MENDED
  using Net = Seq<Input<3, 8>, Reshape<4, 7>>;
#else
  using Net = Seq<Input<3, 8>, Reshape<4, 6>>;
#endif
  return Model<Net>{};
}
