// The softmax of one output is always 1, so nothing would be learnt.
// expect: after Sigmoid or on one output, use BinaryCrossEntropy

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto cross_entropy_on_one_output(std::span<const float> x, std::span<const float> t) {
  Model<Seq<Linear<3, 1>>> model;
#ifndef MENDED
  Trainer trainer{model, CrossEntropy{}, SGD{}};
#else
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
#endif
  return trainer.step(x, t);
}
