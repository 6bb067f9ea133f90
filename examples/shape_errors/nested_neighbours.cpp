// The same inside a nested Seq: layer 2.1 takes 12 values and is given 11.
// expect: does not take the width
// expect: AtLayer<2, 1>, .*Expected<12>, .*Given<11>

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto nested_neighbours(std::span<const float> x, std::span<const float> t) {
#ifndef MENDED
  using Head = Seq<Linear<5, 11>, Linear<12, 1>>;
#else
  using Head = Seq<Linear<5, 11>, Linear<11, 1>>;
#endif
  Model<Seq<Linear<3, 5>, Tanh, Head>> model;
  Trainer trainer{model, MSE{}, Adam{}};
  return trainer.step(x, t);
}
