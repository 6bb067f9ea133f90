// Built once for each instruction set, with PART as the name of its function.
#include <array>
#include <cstdio>

#include <typenet/typenet.hpp>

using namespace typenet;

struct Net : Seq<Standardize<3>, Linear<3, 20>, LayerNorm<20>, GELU, Linear<20, 2>, Softmax> {};

bool PART() {
  std::puts(instruction_set.data());
  const std::array<float, 12> x{0, 1, 2, 2, 1, 0, 0, 2, 3, 3, 2, 1};
  const std::array labels{0, 1, 0, 1};
  Model<Net> model;
  Trainer{model, CrossEntropy{}, Adam{.lr = 0.05}}.fit(x, labels, {.epochs = 20});
  std::array<float, 8> y{};
  model.predict(x, y);
  return y[0] > 0.9f && y[3] > 0.9f && model.classify({3, 2, 1}) == 1;
}
