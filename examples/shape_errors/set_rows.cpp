// The weight is 2 rows of 3, and is given 3 rows of 2.
// expect: number of values
// expect: Expected<3>, .*Given<2>

#include <typenet/typenet.hpp>

using namespace typenet;

auto set_rows(const float* values) {
  Model<Seq<Linear<3, 2>>> model;
#ifndef MENDED
  model.set<"0.weight">(rows<2>(values, 3));
#else
  model.set<"0.weight">(rows<3>(values, 2));
#endif
}
