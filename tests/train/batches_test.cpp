// What reaches the loss in each batch: labels, shuffled rows and the schedule's position.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// The inputs are the logits.
struct Logits {
  static constexpr std::size_t classes = 201;
  Model<Seq<Input<classes>>, double> model;
  Trainer<decltype(model), CrossEntropy, SGD> trainer{model, CrossEntropy{}, SGD{}};
};

struct FixedLine {
  Model<Line, double> model = line(1);
  Trainer<Model<Line, double>, MSE, SGD> trainer{model, MSE{}, SGD{.lr = 0}};
};

}  // namespace

TEST_CASE_METHOD(Logits, "A label keeps the sign of its type") {
  Values x(classes);
  x[200] = std::log(200.0);  // as likely as all others together
  CHECK(trainer.loss(x, std::vector<std::uint8_t>{200}) == Approx(std::log(2.0)));
  CHECK_THAT(error_of([&] { return trainer.loss(x, std::vector<std::int8_t>{-56}); }),
             contains("-56"));
}

TEST_CASE_METHOD(Logits, "A logit of minus infinity rules a class out, at no cost") {
  Values x(classes, -std::numeric_limits<double>::infinity());
  x[3] = x[200] = 5;
  CHECK(trainer.loss(x, std::vector{3}) == Approx(std::log(2.0)));
}

TEST_CASE_METHOD(Logits, "A shuffled row keeps its label") {
  const std::vector<std::size_t> labels{0, 1, 2, 3, 4, 5, 6};
  Values x(labels.size() * classes);
  for (const std::size_t row : labels) x[row * classes + row] = std::log(200.0);
  CHECK_THAT(trainer.fit(x, labels, {.batch_size = 3}).loss, Near({std::log(2.0)}, 1e-12));
}

TEST_CASE_METHOD(FixedLine, "Shuffled rows of column-major memory keep their targets") {
  const Values x{1, 2, 3, 4, 5, 6, 7}, t{3, 4, 5, 6, 7, 8, 9};
  const auto history = trainer.fit(rows<1>(x.data(), 7, 1, 7), t, {.batch_size = 3});
  CHECK_THAT(history.loss, Near({4}, 1e-12));
}

TEST_CASE_METHOD(FixedLine, "A schedule is told how far through the epoch each batch is") {
  Values epochs;
  const auto note = [&](schedule::Position at) {
    CHECK(at.step == 0.25);
    if (at.epoch > 0) epochs.push_back(at.epoch);
    return 1.0;
  };
  trainer.fit(Values(7), Values(7), {.epochs = 2, .batch_size = 2, .schedule = note});
  CHECK(epochs == Values{0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75});
}

TEST_CASE_METHOD(FixedLine, "fit stops at a validation loss that is not finite") {
  const Values one{1}, bad{std::nan("")};
  CHECK_THAT(error_of([&] { trainer.fit(one, one, {.validation = {one, bad}}); }),
             contains("validation") && contains("epoch 1"));
}
