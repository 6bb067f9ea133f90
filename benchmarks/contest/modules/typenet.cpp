// typenet, through the calls that a user makes.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "../contestant.hpp"
#include "typenet_net.hpp"

namespace bench {
namespace {

constexpr Shape shape = parse_shape(NET);
constexpr std::size_t in = shape.inputs();
constexpr std::size_t out = shape.outputs();

using Model = typenet::Model<NetOf<shape>>;

Model load(const Problem& problem) {
  Model model;
  for (std::size_t i = 0; i < Model::tensors.size(); ++i) {
    const Dense& layer = problem.layers[i / 2];
    const auto& values = i % 2 == 0 ? layer.weight : layer.bias;
    model.rewrite([&](float* packed) {
      Model::tensors[i].write(packed, [&](std::size_t k) { return values[k]; });
    });
  }
  return model;
}

Run one_row(const Problem& problem) {
  return [model = load(problem), x = problem.inputs](float* y) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::copy(model(std::span<const float, in>{x + row * in, in}), y + row * out);
      end_of_call();
    }
  };
}

Run many_rows(const Problem& problem) {
  return [model = load(problem), x = problem.inputs](float* y) {
    model.predict(std::span{x, rows * in}, std::span{y, rows * out});
  };
}

Run training(const Problem& problem) {
  const auto model = std::make_shared<Model>(load(problem));
  const auto trainer = std::make_shared<typenet::Trainer<Model, typenet::MSE, typenet::Adam>>(
      *model, typenet::MSE{}, typenet::Adam{learning_rate, beta1, beta2, epsilon});
  return [model, trainer, &problem](float* losses) {
    for (std::size_t step = 0; step < steps; ++step) {
      losses[step] = trainer->step(std::span{problem.inputs + step * batch * in, batch * in},
                                   std::span{problem.targets + step * batch * out, batch * out});
    }
  };
}

}  // namespace
}  // namespace bench

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench;
  contestant = {"typenet (" BUILD ", xsimd " + std::to_string(XSIMD_VERSION_MAJOR) + ")",
                Role::subject,
                {{Mode::one_row, "model(x)", one_row(problem)},
                 {Mode::many_rows, "predict", many_rows(problem)},
                 {Mode::training, "step", training(problem)}}};
}
