// What earlier work left on the stack, in a trainer or in padding lanes never reaches a result.

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// No width is a multiple of any lane count. For many rows, the lanes of the first network run
// across rows. Those of the second, whose input is wide, run across features.
using Narrow = Seq<Linear<3, 7>, BatchNorm<7>, ReLU, Residual<LayerNorm<7>>, Dropout<0.25>,
                   Linear<7, 3>, LogSoftmax>;
using Wide = Seq<Linear<131, 15>, BatchNorm<15>, Gated<Tanh, LayerNorm<15>>, Linear<15, 3>,
                 RMSNorm<3, 1e-6>, Softmax>;
// Large enough for whole tiles, and with many zeros between its layers.
using Large = Seq<Linear<5, 67>, ReLU, Linear<67, 131>, ReLU, Linear<131, 3>>;

// A sum shows NaN, but a maximum may drop it, so the others are needed too.
constexpr std::array dirts{std::numeric_limits<float>::quiet_NaN(), 3e38F,
                           -std::numeric_limits<float>::infinity()};

// Fills more of the stack than any call takes.
[[gnu::noinline, gnu::no_sanitize_address]] void fill_stack(float value) {
  volatile float below[100'000];
  for (volatile float& place : below) place = value;
}

template <class M>
Values infer_after(float dirt, const M& model, std::size_t rows) {
  constexpr std::size_t inputs = M::inputs;
  const auto x = wave(rows * inputs);
  const auto row = std::span{x}.last(inputs);
  std::vector y(rows * 3, dirt), jacobian(3 * inputs, dirt);
  fill_stack(dirt);
  model.predict(x, y);
  fill_stack(dirt);
  model.jacobian(row, jacobian);
  fill_stack(dirt);
  const auto one = model(row);
  return values(y, jacobian, one);
}

// Unless `dirt` is 0, each pass follows a step on more rows, all of them `dirt`. That step's
// weights are NaN, so it is refused whatever the dirt.
template <class Net>
Values train_after(float dirt, auto loss, std::size_t rows) {
  constexpr std::size_t inputs = Model<Net>::inputs, more = 70;
  Model<Net> model;
  Trainer trainer{model, loss, SGD{.lr = 0.1, .momentum = 0.9}};
  // The only dirt that CrossEntropy takes as a target is NaN.
  const float target = std::same_as<decltype(loss), CrossEntropy> ? dirts[0] : dirt;
  const auto soil = [&] {
    if (dirt != 0) {
      REQUIRE(std::isnan(trainer.step(std::vector(more * inputs, dirt),
                                      std::vector(more * 3, target), std::vector(more, dirts[0]))));
    }
    fill_stack(dirt);
  };

  const auto x = wave(rows * inputs);
  const std::vector t(rows * 3, 1.0F / 3);
  std::vector y(t.size(), dirt), dx(x.size(), dirt);
  soil();
  trainer.forward(x, y);
  soil();
  trainer.backward_from(x, y, dx);
  trainer.update();
  soil();
  const float evaluated = trainer.loss(x, t);
  soil();
  const float trained = trainer.backward(x, t);
  const float norm = trainer.clip_grad_norm(0.01);
  trainer.update();
  return values(y, dx, std::array{evaluated, trained, norm}, model.packed());
}

}  // namespace

TEMPLATE_TEST_CASE("Inference does not depend on what was on the stack", "", Model<Narrow>,
                   Model<Wide>, Model<Large>, (Model<Large, BFloat16>)) {
  const TestType model;
  const std::size_t rows = GENERATE(1U, 3U, 13U, 67U);
  const Values clean = infer_after(0, model, rows);
  for (const float dirt : dirts) {
    CAPTURE(rows, dirt);
    CHECK_THAT(infer_after(dirt, model, rows), Near(clean, 0));
  }
}

TEMPLATE_TEST_CASE("Training does not depend on a refused batch before it", "", Narrow, Wide) {
  const std::size_t rows = GENERATE(3U, 13U, 67U);
  const auto results = [&](float dirt) {
    return values(train_after<TestType>(dirt, CrossEntropy{}, rows),
                  train_after<TestType>(dirt, MSE{}, rows));
  };
  const Values clean = results(0);
  for (const float dirt : dirts) {
    CAPTURE(rows, dirt);
    CHECK_THAT(results(dirt), Near(clean, 0));
  }
}
