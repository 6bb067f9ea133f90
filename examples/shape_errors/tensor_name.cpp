// A tensor's name is misspelt.
// expect: no tensor of this name
// expect: "0.wieght"

#include <typenet/typenet.hpp>

using namespace typenet;

auto tensor_name() {
  Model<Seq<Linear<3, 2>>> model;
#ifndef MENDED
  return model.get<"0.wieght">()[0];
#else
  return model.get<"0.weight">()[0];
#endif
}
