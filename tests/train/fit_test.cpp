// fit and its options. Most cases fit y = w * x, where each step can be worked by hand.

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <set>
#include <span>
#include <string>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// With x = 1 and one row, a step at rate 0.25 takes w half the way to the target.
using LineFit = TrainedLine<0>;

// What `action` writes to the standard output and error streams.
std::string output_of(auto action) {
  std::FILE* file = std::tmpfile();
  REQUIRE(file != nullptr);
  std::fflush(nullptr);
  const int out = dup(STDOUT_FILENO), error = dup(STDERR_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  action();
  std::fflush(nullptr);
  dup2(out, STDOUT_FILENO);
  dup2(error, STDERR_FILENO);
  close(out);
  close(error);
  std::string text(4096, '\0');
  REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

}  // namespace

TEST_CASE("Two fits of one epoch equal one of two, and the seed matters") {
  const auto x = wave(3 * 41UL), t = wave(2 * 41UL, 1);
  const auto run = [&](int fits, int epochs, Seed seed) {
    Model<Stateful> model;
    Trainer trainer{model, MSE{}, Adam{.lr = 0.01}};
    Values losses;
    for (int i = 0; i < fits; ++i) {
      const auto history = trainer.fit(x, t, {.epochs = epochs, .batch_size = 8, .seed = seed});
      losses = values(losses, history.loss);
    }
    return values(losses, state(model));
  };
  CHECK(run(2, 1, Seed{5}) == run(1, 2, Seed{5}));
  CHECK(run(1, 2, Seed{6}) != run(1, 2, Seed{5}));
}

TEST_CASE("Without shuffling, fit calibrates and steps, and joins a lone last row for BatchNorm") {
  const auto x = wave(3 * 9UL), t = wave(2 * 9UL, 1);
  Model<Stateful> model, by_hand;
  Trainer trainer{model, MSE{}, Adam{}}, stepper{by_hand, MSE{}, Adam{}};
  const auto history = trainer.fit(x, t, {.batch_size = 4, .shuffle = false});

  by_hand.calibrate(x);
  const double first = stepper.step(std::span(x).first(12), std::span(t).first(8));
  const double second = stepper.step(std::span(x).last(15), std::span(t).last(10));
  CHECK(state(model) == state(by_hand));
  CHECK_THAT(history.loss, Near({(4 * first + 5 * second) / 9}, 1e-6));

  trainer.fit(wave(27, 2), t);  // the scaling is set by now, and stays
  CHECK(values(model.get<"0.mean">()) == values(by_hand.get<"0.mean">()));
}

TEST_CASE_METHOD(LineFit, "A shuffled epoch has each row once, with its own target and weight") {
  trainer.optimizer().lr = 0;
  model.set<"0.weight">({1});
  const Values x{1, 2, 3, 4, 5}, t{2, 4, 6, 8, 10}, weights{1, 1e2, 1e4, 1e6, 1e8};
  const auto history = trainer.fit(x, t, {.epochs = 3, .batch_size = 2, .weights = weights});
  CHECK_THAT(history.loss, Near(Values(3, 25'16'09'04'01.0 / 5), 1e-6));
}

TEST_CASE_METHOD(LineFit, "Each epoch has a new order") {
  trainer.optimizer().lr = 0.5;  // w becomes the last row's target
  std::set<double> last_targets;
  trainer.fit(Values(4, 1), Values{1, 2, 3, 4},
              {.epochs = 50, .batch_size = 1, .on_epoch = [&](Epoch&) {
                 last_targets.insert(slope(model));
               }});
  CHECK(last_targets == std::set<double>{1, 2, 3, 4});
}

TEST_CASE_METHOD(LineFit, "Early stopping ends with the weights of the best epoch") {
  const Values target{16}, held_out{13.5};  // w goes 8, 12, 14, 15, 15.5
  SECTION("without patience, validation only reports") {
    const auto history = trainer.fit(one, target, {.epochs = 4, .validation = {one, held_out}});
    CHECK(history.loss == Values{256, 64, 16, 4});
    CHECK(history.validation_loss == Values{30.25, 2.25, 0.25, 2.25});
    CHECK_FALSE(history.stopped_early);
    CHECK(slope(model) == 15);
  }
  SECTION("with patience") {
    const auto history =
        trainer.fit(one, target, {.epochs = 99, .validation = {one, held_out}, .patience = 2});
    CHECK(history.validation_loss == Values{30.25, 2.25, 0.25, 2.25, 4});
    CHECK(history.best_epoch == 2);
    CHECK(history.stopped_early);
    CHECK(slope(model) == 14);
  }
  SECTION("a fit that fails still leaves the best weights") {
    const auto diverge = [&](Epoch& epoch) {
      trainer.optimizer().lr = epoch.index < 2 ? 0.25 : 1e30;
    };
    CHECK_THROWS_AS(
        trainer.fit(
            one, target,
            {.epochs = 99, .validation = {one, held_out}, .patience = 9, .on_epoch = diverge}),
        Error);
    CHECK(slope(model) == 14);
  }
  SECTION("a gain below min_delta is none") {
    const auto history = trainer.fit(one, target, {.epochs = 99, .patience = 1, .min_delta = 20});
    CHECK(history.loss == Values{256, 64, 16, 4});
  }
}

TEST_CASE_METHOD(LineFit, "A schedule scales the rate, and leaves the optimiser's own as it was") {
  const auto factors = [&](auto schedule) {
    Values seen;
    trainer.fit(one, one, {.epochs = 4, .schedule = schedule, .on_epoch = [&](Epoch& epoch) {
                             seen.push_back(epoch.lr / 0.25);
                           }});
    return seen;
  };
  const double cosine = std::numbers::sqrt2 / 4;
  CHECK(factors(schedule::StepDecay{.every = 2, .gamma = 0.5}) == Values{1, 1, 0.5, 0.5});
  CHECK(slope(model) == 1 - 0.5 * 0.5 * 0.75 * 0.75);
  CHECK_THAT(factors(schedule::Cosine{}), Near({1, 0.5 + cosine, 0.5, 0.5 - cosine}, 1e-15));
  CHECK(factors(schedule::WarmUp{2}) == Values{0.5, 1, 1, 1});
  CHECK(factors(schedule::WarmUp{2, schedule::StepDecay{.every = 3, .gamma = 0.25}}) ==
        Values{0.5, 1, 1, 0.25});
  CHECK(trainer.optimizer().lr == 0.25);
}

TEST_CASE_METHOD(LineFit, "fit clips gradients") {
  trainer.fit(one, Values{100}, {.epochs = 3, .max_grad_norm = 2});
  CHECK(slope(model) == Approx(3 * 0.25 * 2).epsilon(1e-7));
}

TEST_CASE_METHOD(LineFit, "The callback can end a fit") {
  const auto stop_at_second = [](Epoch& epoch) { epoch.stop = epoch.index == 1; };
  const auto history = trainer.fit(one, one, {.epochs = 9, .on_epoch = stop_at_second});
  CHECK(history.loss == Values{1, 0.25});
  CHECK(history.stopped_early);
}

TEST_CASE_METHOD(LineFit, "fit names the epoch and batch that were not finite") {
  const Values x{1, 1, std::nan("")}, t{8, 8, 8};
  CHECK_THAT(error_of([&] { trainer.fit(x, t, {.batch_size = 1, .shuffle = false}); }),
             contains("epoch 1, batch 3"));
  CHECK(slope(model) == 6);
}

TEST_CASE_METHOD(LineFit, "fit refuses bad options before it changes anything") {
  const auto error = [&](const decltype(trainer)::Options& options) {
    return error_of([&] { trainer.fit(one, one, options); });
  };
  const Values three(3, 1);
  CHECK_THAT(error({.epochs = -1}), contains("epochs"));
  CHECK_THAT(error({.batch_size = 0}), contains("batch_size"));
  CHECK_THAT(error({.threads = 0}), contains("threads"));
  CHECK_THAT(error({.patience = -1}), contains("patience"));
  CHECK_THAT(error({.max_grad_norm = -1}), contains("max_grad_norm"));
  CHECK_THAT(error({.weights = three}), contains("3") && contains("1"));
  CHECK_THAT(error_of([&] { trainer.fit(one, one, {.validation = {one, three}}); }),
             contains("3") && contains("1"));
  CHECK(trainer.fit(one, one, {.epochs = 0}).loss.empty());
  CHECK(slope(model) == 0);
}

TEST_CASE_METHOD(LineFit, "fit prints only when asked, and to a file in plain lines") {
  const auto text = output_of([&] { trainer.fit(one, one, {.epochs = 2, .progress = true}); });
  CHECK(std::ranges::count(text, '\n') == 2);
  CHECK_THAT(text, contains("epoch 2/2") && contains("loss 0.25") && contains("rows/s") &&
                       contains("left"));
  CHECK(text.find_first_of("\r\x1b") == std::string::npos);
  CHECK(output_of([&] { trainer.fit(one, one); }).empty());
}

TEST_CASE("A fit that is given no seed keeps the trainer's, a restored one too") {
  const auto x = wave(3 * 20UL), t = wave(2 * 20UL, 1);
  Model<Stateful> model, unbroken;
  Trainer{unbroken, MSE{}, SGD{.lr = 0.1}}.fit(x, t, {.epochs = 2, .batch_size = 4, .seed = 7});

  Trainer first{model, MSE{}, SGD{.lr = 0.1}};
  first.fit(x, t, {.batch_size = 4, .seed = 7});
  Trainer second{model, MSE{}, SGD{.lr = 0.1}};
  second.restore(first.state());
  second.fit(x, t, {.batch_size = 4});
  CHECK(state(model) == state(unbroken));

  second.fit(x, t, {.seed = 0});
  CHECK(second.state().seed.value == 0);
}
