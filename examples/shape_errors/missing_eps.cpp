// RMSNorm has no default eps, since libraries differ in theirs.
// expect: 1.1920929e-7
// expect: AtLayer<1, 0>

#include <typenet/typenet.hpp>

using namespace typenet;

auto missing_eps() {
#ifndef MENDED
  using Net = Seq<Linear<3, 8>, Residual<RMSNorm<8>, Linear<8, 8>>>;
#else
  using Net = Seq<Linear<3, 8>, Residual<RMSNorm<8, 1e-6>, Linear<8, 8>>>;
#endif
  const Model<Net> model;
  return model({1, 2, 3});
}
