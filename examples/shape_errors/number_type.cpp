// The rows are double and the model is float.
// expect: the model's number type
// expect: float, std::span<const double

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto number_type(std::span<const double> row) {
#ifndef MENDED
  const Model<Seq<Linear<3, 2>>> model;
#else
  const Model<Seq<Linear<3, 2>>, double> model;
#endif
  return model(row);
}
