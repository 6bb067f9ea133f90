// The branches of a Sum must give the same shape, or shapes that broadcast.
// expect: branches .* differ in width or shape
// expect: Expected<5, 16>, .*Given<5, 12>

#include <typenet/typenet.hpp>

using namespace typenet;

auto branches_disagree() {
#ifndef MENDED
  using Net = Seq<Input<5, 8>, Sum<Linear<8, 16>, Linear<8, 12>>>;
#else
  using Net = Seq<Input<5, 8>, Sum<Linear<8, 16>, Linear<8, 16>>>;
#endif
  return Model<Net>{};
}
