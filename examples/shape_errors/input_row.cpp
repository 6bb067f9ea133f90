// The net takes 3 values and the row has 4.
// expect: number of inputs
// expect: Expected<3>, .*Given<4>

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto input_row() {
  Model<Seq<Linear<3, 2>>> model;
#ifndef MENDED
  return model(std::array<float, 4>{});
#else
  return model(std::array<float, 3>{});
#endif
}
