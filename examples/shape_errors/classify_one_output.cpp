// One unbounded output names no class.
// expect: must end in Sigmoid or Step

#include <typenet/typenet.hpp>

using namespace typenet;

auto classify_one_output() {
#ifndef MENDED
  using Net = Seq<Linear<3, 1>>;
#else
  using Net = Seq<Linear<3, 1>, Sigmoid>;
#endif
  return Model<Net>{}.classify({1, 2, 3});
}
