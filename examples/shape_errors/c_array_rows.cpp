// The net takes 3 values and each row of the C array has 4.
// expect: number of inputs
// expect: Expected<3>, .*Given<4>

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto c_array_rows(std::span<float> outputs) {
  Model<Seq<Linear<3, 2>>> model;
#ifndef MENDED
  const float inputs[3][4]{};
#else
  const float inputs[4][3]{};
#endif
  model.predict(inputs, outputs);
}
