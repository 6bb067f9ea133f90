// BinaryCrossEntropy would take the probabilities for logits.
// expect: after a softmax, use CrossEntropy

#include <span>

#include <typenet/typenet.hpp>

using namespace typenet;

auto binary_loss_after_softmax(std::span<const float> x, std::span<const float> t) {
  Model<Seq<Linear<3, 2>, Softmax>> model;
#ifndef MENDED
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{}};
#else
  Trainer trainer{model, CrossEntropy{}, SGD{}};
#endif
  return trainer.step(x, t);
}
