// Class labels are integers.
// expect: class labels are integers

#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

auto real_labels() {
  Model<Linear<1, 3>> model;
  Trainer trainer{model, CrossEntropy{}, Adam{}};
  const std::array inputs{0.1F, 0.2F, 0.3F};
#ifndef MENDED
  const std::array labels{0.0F, 2.0F, 1.0F};
#else
  const std::array labels{0, 2, 1};
#endif
  return trainer.step(inputs, labels);
}
