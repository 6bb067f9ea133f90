// A trainer as a value. Its copy has an optimiser and gradients of its own, and the same model.

#include <type_traits>
#include <utility>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using LineModel = Model<Line, double>;
using LineTrainer = Trainer<LineModel, MSE, SGD>;

// With x = 1 and a target of 16, the gradient is 2 * (w - 16). One step has taken w from 0 to 4 and
// left a momentum of -32, and the next gradient, -24, is waiting.
struct HalfWay {
  Values x{1}, t{16};
  LineModel model = line(0);
  LineTrainer trainer{model, MSE{}, SGD{.lr = 0.125, .momentum = 0.5}};

  LineModel other_model = line(7);
  LineTrainer other{other_model, MSE{}, SGD{.lr = 1}};

  HalfWay() {
    trainer.step(x, t);
    trainer.backward(x, t);
  }

  void check_goes_on(LineTrainer& heir) {
    CHECK(&heir.model() == &model);
    CHECK(heir.state().steps == 1);
    heir.update();
    CHECK(slope(model) == 4 + 0.125 * (16 + 24));
    CHECK(heir.step(x, t) == 7 * 7);
    CHECK(slope(model) == 9 + 0.125 * (20 + 14));
    CHECK(slope(other_model) == 7);
    model = line(4);
  }
};

template <class M, class... Settings>
concept Deduces = requires { Trainer{std::declval<M>(), Settings{}...}; };

}  // namespace

TEST_CASE_METHOD(HalfWay, "A trainer and its copy each go on as the one would have") {
  SECTION("constructed") {
    LineTrainer copy = trainer;
    check_goes_on(copy);
  }
  SECTION("assigned") {
    other = trainer;
    check_goes_on(other);
  }
  check_goes_on(trainer);
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE_METHOD(HalfWay, "A move carries all of a trainer, and what is left can be assigned to") {
  const LineTrainer saved = trainer;
  SECTION("constructed") {
    LineTrainer moved = std::move(trainer);
    check_goes_on(moved);
  }
  SECTION("assigned") {
    other = std::move(trainer);
    check_goes_on(other);
  }
  CHECK_THAT(error_of([&] { trainer.step(x, t); }), contains("moved from"));
  CHECK_THAT(error_of([&] { trainer.update(); }), contains("moved from"));
  CHECK_THAT(error_of([&] { trainer.fit(x, t); }), contains("moved from"));
  CHECK_THAT(error_of([&] { return trainer.gradient<"0.weight">(); }), contains("moved from"));
  CHECK(slope(model) == 4);
  trainer = saved;
  check_goes_on(trainer);
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE_METHOD(HalfWay, "A trainer that is copied onto itself, or swapped, goes on") {
  LineTrainer& same = trainer;
  trainer = same;
  std::swap(trainer, same);
  std::swap(trainer, other);
  check_goes_on(other);
}

TEST_CASE_METHOD(HalfWay, "A trainer that is moved onto itself goes on") {
  LineTrainer& same = trainer;
  trainer = std::move(same);
  check_goes_on(trainer);
}

TEST_CASE("A trainer of a temporary model does not compile") {
  STATIC_REQUIRE(Deduces<LineModel&, MSE, SGD>);
  STATIC_REQUIRE(Deduces<LineModel&, SGD>);
  STATIC_REQUIRE(!Deduces<LineModel, MSE, SGD>);
  STATIC_REQUIRE(!Deduces<LineModel, SGD>);
  STATIC_REQUIRE(!Deduces<StaticModel<Line>, MSE, SGD>);
  STATIC_REQUIRE(!std::is_constructible_v<LineTrainer, LineModel, MSE, SGD>);
}

// A reference to const binds to a temporary too.
TEST_CASE("A trainer of a const temporary model does not compile") {
  CHECK_FALSE(Deduces<const LineModel, MSE, SGD>);
  CHECK_FALSE(Deduces<const LineModel, SGD>);
}
