// CrossEntropy would take the probabilities for logits.
// expect: after Sigmoid or on one output, use BinaryCrossEntropy

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto cross_entropy_after_sigmoid(std::span<const float> x, std::span<const float> t) {
  Model<Seq<Linear<3, 2>, Sigmoid>> model;
#ifndef MENDED
  Trainer trainer{model, CrossEntropy{}, SGD{}};
#else
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
#endif
  return trainer.step(x, t);
}
