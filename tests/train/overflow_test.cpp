// A step whose gradients are finite is still refused if the optimiser would overflow on them.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Floats = std::vector<float>;

Model<Line> float_line(float slope) {
  Model<Line> model;
  model.set<"0.weight">({slope});
  return model;
}

// All that an update may write.
Values everything(const auto& trainer) {
  const auto& state = trainer.state();
  return values(trainer.model().packed(), std::span{state.moments.data(), state.moments.size()},
                std::array{state.steps});
}

// Gives the one weight these gradients in turn. The last update, and only it, must be refused.
void check_last_refused(auto optimizer, float weight, const Floats& gradients) {
  auto model = float_line(weight);
  Trainer trainer{model, optimizer};
  for (const float& gradient : gradients) {
    const Values before = everything(trainer);
    trainer.backward_from(Floats{1}, Floats{gradient});
    const bool last = &gradient == &gradients.back();
    CHECK(trainer.update() == !last);
    CHECK((everything(trainer) == before) == last);
  }
}

// An optimiser that says nothing of its bounds: w -= lr * g^3.
struct Cubic {
  double lr = 1;

  static constexpr std::size_t moments = 0;
  void check() const {}
  void update(auto run, std::uint64_t /*step*/) const {
    run.template each<0>([this](auto w, auto g, auto&) { return w - g * g * g * lr * 1e20; });
  }
};

}  // namespace

TEMPLATE_TEST_CASE("One huge input does not freeze a weight", "", Adam, AdamW, RMSprop) {
  auto model = float_line(1);
  Trainer trainer{model, MSE{}, TestType{.lr = 0.01}};
  const Values before = everything(trainer);
  // The loss is 2.9e24 and the gradient 5.8e24. Its square is no float.
  CHECK(std::isfinite(trainer.loss(Floats{1.7e12F}, Floats{0})));
  CHECK(std::isnan(trainer.step(Floats{1.7e12F}, Floats{0})));
  CHECK(everything(trainer) == before);
  CHECK_THAT(error_of([&] { trainer.fit(Floats{1.7e12F}, Floats{0}); }), contains("update"));

  CHECK(trainer.step(Floats{1}, Floats{0}) == 1);
  CHECK(model.get<"0.weight">()[0] < 0.995);
}

TEST_CASE("Each way for an update to overflow is refused") {
  SECTION("the rate") {
    check_last_refused(SGD{.lr = 1e10}, 1, {1, 1e30F});
    check_last_refused(SGD{.lr = 1e300}, 1, {1});
    check_last_refused(Adam{.lr = 2e38}, -2e38F, {1});
    check_last_refused(RMSprop{.lr = 1e38}, 1, {1});
  }
  SECTION("the weight") { check_last_refused(SGD{.lr = 1}, -3e38F, {1e37F, 1e38F}); }
  SECTION("momentum that a large gradient left, on a later small one") {
    check_last_refused(SGD{.lr = 1, .momentum = 0.99}, 0, {2e38F, 1});
  }
  SECTION("momentum that grows") {
    check_last_refused(SGD{.lr = 0, .momentum = 1e15}, 0, {1, 1, 1, 1});
  }
  SECTION("weight decay") {
    check_last_refused(SGD{.lr = 4, .weight_decay = 1}, 2e38F, {1});
    check_last_refused(Adam{.weight_decay = 0.1}, 1e30F, {1});
    check_last_refused(AdamW{.lr = 1, .weight_decay = 4}, 2e38F, {1});
  }
  SECTION("a mean over no eps") { check_last_refused(Adam{.beta2 = 0, .eps = 0}, 1, {1e3F, 0}); }
  SECTION("an optimiser of one's own") { check_last_refused(Cubic{}, 1, {1, 1e7F}); }
}

TEST_CASE("A large step that stays finite is taken, and gives the same result as any other") {
  auto model = float_line(0);
  Trainer trainer{model, SGD{.lr = 0.5, .momentum = 0.5}};
  for (const float gradient : {0x1p100F, 0.0F}) {
    trainer.backward_from(Floats{1}, Floats{gradient});
    CHECK(trainer.update());
  }
  CHECK(model.get<"0.weight">()[0] == -0x1p99F - 0x1p98F);
}

TEST_CASE("Moments from a restored state are not trusted") {
  auto model = float_line(-3e38F);
  Trainer trainer{model, SGD{.lr = 1, .momentum = 0.9}};
  auto state = trainer.state();
  state.moments.data()[0] = 3e38F;
  trainer.restore(state);
  trainer.backward_from(Floats{1}, Floats{1});
  CHECK_FALSE(trainer.update());
}

// The tiles watch a large matrix's gradient as they write it.
TEST_CASE("Huge gradients of a large matrix are seen, even if they add up to 0") {
  Model<Linear<40, 70, NoBias>> model;
  Trainer trainer{model, Adam{}};
  const std::size_t rows = GENERATE(1U, 70U);
  Floats x(rows * 40, 0);
  x[0] = 1e25F;
  x[2] = -1e25F;
  trainer.backward_from(x, Floats(rows * 70, 1));
  CHECK_FALSE(trainer.update());
}

TEST_CASE("Running statistics that would overflow refuse the step") {
  Model<BatchNorm<1>> model;
  model.set<"running_mean">({-3e38F});
  Trainer trainer{model, SGD{}};
  trainer.backward_from(Floats{1e38F, 1e38F}, Floats{1, 1});
  CHECK_FALSE(trainer.update());
  CHECK(model.get<"running_mean">()[0] == -3e38F);
}

TEMPLATE_TEST_CASE("A bias of minus infinity, which rules out a class, stays so", "", SGD, Adam) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  Model<Linear<1, 3>> model;
  model.set<"bias">({0, -infinity, 0});
  Trainer trainer{model, CrossEntropy{}, TestType{}};
  CHECK(std::isfinite(trainer.step(Floats{1}, std::vector{0})));
  trainer.restore(trainer.state());  // The next update has a trial run.
  CHECK(std::isfinite(trainer.step(Floats{1}, std::vector{0})));
  CHECK(model.get<"bias">()[1] == -infinity);
}

TEST_CASE("A fit that diverges in its last step ends with finite weights") {
  auto model = float_line(1);
  Trainer trainer{model, MSE{}, SGD{.lr = 1e30}};
  CHECK_THROWS_AS(trainer.fit(Floats{1e5F}, Floats{0}), Error);
  CHECK(model.get<"0.weight">()[0] == 1);
}
