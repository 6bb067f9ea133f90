// C++ would fill the missing value with 0.
// expect: number of inputs
// expect: Expected<3>, .*Given<2>

#include <typenet/typenet.hpp>

using namespace typenet;

auto too_few_values() {
  Model<Seq<Linear<3, 2>>> model;
#ifndef MENDED
  return model({0.5F, 1.5F});
#else
  return model({0.5F, 1.5F, 2.5F});
#endif
}
