// x86 processors are slow on subnormal numbers, so steps take them as zero there.
#ifdef __SSE2__

#include <pmmintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "train/nets.hpp"

using namespace typenet;

namespace {

unsigned mode() { return _mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK}; }

struct RestoresMode {
  RestoresMode() = default;
  RestoresMode(const RestoresMode&) = delete;
  RestoresMode& operator=(const RestoresMode&) = delete;
  ~RestoresMode() { _mm_setcsr(before); }

  unsigned before = mode();
};

}  // namespace

// The second moment starts at 0.004 and shrinks by 0.999 a step, so it would be subnormal from step
// 82,000 on. There it would stay, since rounding undoes the decay.
TEST_CASE("Adam's moments of a dead unit are not subnormal after 100,000 steps") {
  Model<Seq<Line, ReLU>> model;
  model.set<"0.0.weight">({1});
  Trainer trainer{model, MSE{}, Adam{}};
  const auto moments_that_are = [&](int kind) {
    const auto& moments = trainer.state().moments;
    return std::ranges::count(std::span{moments.data(), moments.size()}, kind,
                              [](float moment) { return std::fpclassify(moment); });
  };

  const std::array alive{1.0F}, dead{-1.0F}, target{0.0F};
  trainer.step(alive, target);
  REQUIRE(moments_that_are(FP_NORMAL) == 2);
  for (int step = 1; step < 100'000; ++step) trainer.step(dead, target);
  CHECK(trainer.state().steps == 100'000);
  CHECK(moments_that_are(FP_SUBNORMAL) == 0);
}

TEST_CASE_METHOD(RestoresMode, "The caller's floating-point mode is left as it was") {
  auto model = line(1);
  Trainer trainer{model, MSE{}, SGD{}};
  const Values x{1}, none, bad{std::nan("")};
  Values y{0};

  const int bits = GENERATE(0, _MM_FLUSH_ZERO_ON, _MM_DENORMALS_ZERO_ON | _MM_ROUND_UP,
                            _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  const unsigned callers = before | static_cast<unsigned>(bits);
  _mm_setcsr(callers);

  SECTION("step") { trainer.step(x, x); }
  SECTION("a refused step") { CHECK(std::isnan(trainer.step(bad, x))); }
  SECTION("a step that throws") { CHECK_THROWS_AS(trainer.step(none, none), Error); }
  SECTION("a backward that throws") { CHECK_THROWS_AS(trainer.backward(none, none), Error); }
  SECTION("a fit that throws") { CHECK_THROWS_AS(trainer.fit(bad, x), Error); }
  SECTION("a step in parts") {
    trainer.backward(x, x);
    trainer.forward(x, y);
    trainer.backward_from(x, y);
    trainer.clip_grad_norm(1);
    trainer.update();
  }
  SECTION("fit, in its callbacks too") {
    const auto schedule = [&](schedule::Position) {
      CHECK(mode() == callers);
      return 1.0;
    };
    trainer.fit(x, x, {.epochs = 2, .schedule = schedule, .on_epoch = [&](Epoch&) {
                         CHECK(mode() == callers);
                       }});
  }
  CHECK(mode() == callers);
}

TEST_CASE_METHOD(RestoresMode, "Inference runs in the caller's floating-point mode") {
  const auto model = line(0x1p-1000);
  CHECK(model({0x1p-40})[0] == 0x1p-1040);
  _mm_setcsr(before | _MM_FLUSH_ZERO_ON);
  CHECK(model({0x1p-40})[0] == 0);
}

#endif
