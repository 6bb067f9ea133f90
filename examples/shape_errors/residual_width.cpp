// A Residual adds its input to its output, so both must be as wide.
// expect: branches .* differ in width
// expect: Expected<6>, .*Given<9>

#include <typenet/typenet.hpp>

using namespace typenet;

auto residual_width() {
#ifndef MENDED
  using Net = Residual<Linear<6, 9>, ReLU>;
#else
  using Net = Residual<Linear<6, 9>, ReLU, Linear<9, 6>>;
#endif
  return Model<Net>{};
}
