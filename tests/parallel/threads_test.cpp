#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "parallel/shared_batch.hpp"

using namespace typenet;

namespace {

/// The identity, which notes the largest team that has run it.
struct Census : protocol::Layer {
  static inline std::atomic<int> largest = 0;

  static void forward(auto /*context*/, auto x, auto y) {
    largest = omp_get_num_threads();
    map(y, detail::kernel::same, x);
  }
  static void backward(auto /*context*/, auto /*x*/, auto dy, auto dx) {
    map(dx, detail::kernel::same, dy);
  }
};

template <class M = CoupledModel>
Values fitted(int threads) {
  M model;
  Trainer trainer{model, MSE{}, SGD{.lr = 0.1, .momentum = 0.9}};
  const History history = trainer.fit(
      inputs, targets,
      {.epochs = 3, .batch_size = 600, .threads = threads, .validation = {inputs, targets}});
  return values(state(model), history.loss, history.validation_loss);
}

}  // namespace

TEST_CASE("threads train on the whole batch, with BatchNorm and Dropout too") {
  const int threads = GENERATE(2, 3);
  const Values shared = fitted(threads);
  CHECK_THAT(shared, Near(fitted(1), 1e-12));
  CHECK(shared != fitted(1));  // Sums in another order: the threads did divide the work.
  CHECK(shared == fitted(threads));
}

TEST_CASE("threads train a network with branches and positions") {
  const Values shared = fitted<BranchedModel>(2);
  CHECK_THAT(shared, Near(fitted<BranchedModel>(1), 1e-12));
  CHECK(shared != fitted<BranchedModel>(1));
}

TEST_CASE("a bad row in any thread's part refuses the whole step") {
  CoupledModel model;
  Trainer trainer{model, MSE{}, SGD{.lr = 0.1, .momentum = 0.9}};
  trainer.use(Threads{2});
  std::vector<double> spoilt = targets;
  spoilt.back() = std::numeric_limits<double>::infinity();
  CHECK(!std::isfinite(trainer.step(inputs, spoilt)));
  CHECK(state(model) == state(CoupledModel{}));
}

TEST_CASE("a step leaves no thread taking subnormal numbers as zero") {
  const auto threads_that_keep_them = [] {
    std::atomic<int> count = 0;
#pragma omp parallel num_threads(2)
    {
      const volatile double least = std::numeric_limits<double>::min();
      count += least / 2 > 0 ? 1 : 0;
    }
    return count.load();
  };
  CoupledModel model;
  Trainer trainer{model, MSE{}, SGD{}};
  trainer.use(Threads{2});
  trainer.step(inputs, targets);
  CHECK(threads_that_keep_them() == 2);
}

TEST_CASE("large work uses the threads asked for, and small work stays on one") {
  Model<Seq<Census, Linear<5, 3>>, double> model;
  Trainer trainer{model, MSE{}, SGD{}};
  trainer.use(Threads{2});
  const std::size_t count = GENERATE(8U, 100'003U);
  const int expected = count == 8 ? 1 : 2;
  const std::vector<double> x = wave<double>(count * 5);

  std::vector<double> alone(count * 3);
  model.predict(x, alone);
  CHECK(Census::largest == 1);
  std::vector<double> shared(count * 3);
  model.predict(x, shared, Threads{2});
  CHECK(Census::largest == expected);
  CHECK(std::ranges::equal(shared, alone));

  Census::largest = 0;
  CHECK(trainer.step(x, alone) == Approx(0).margin(1e-20));
  CHECK(Census::largest == expected);
}

TEST_CASE("a number of threads that makes no sense is refused") {
  CoupledModel model;
  Trainer trainer{model, MSE{}, SGD{}};
  CHECK_THAT(error_of([&] { trainer.use(Threads{0}); }), contains("threads is 0"));
}

TEST_CASE("an exception from a layer reaches the caller, from any thread") {
  PickyModel model;
  Trainer trainer{model, MSE{}, SGD{.lr = 0.1}};
  const Threads threads{GENERATE(2, 3)};
  trainer.use(threads);
  Values spoilt = inputs, outputs = targets;
  for (const std::size_t row :
       GENERATE(std::vector{0UL}, std::vector{1000UL}, std::vector{0UL, 1000UL})) {
    spoilt[row * 5] = 1000;
  }
  trainer.backward(inputs, targets);

  CHECK_THROWS_AS(model.predict(spoilt, outputs, threads), std::domain_error);
  CHECK_THROWS_AS(trainer.loss(spoilt, targets), std::domain_error);
  CHECK_THROWS_AS(trainer.step(spoilt, targets), std::domain_error);
  CHECK_THROWS_AS(trainer.fit(spoilt, targets, {.batch_size = 1001}), std::domain_error);
  CHECK_FALSE(trainer.update());

  PickyModel fresh;
  CHECK(trainer.step(inputs, targets) ==
        Approx(Trainer{fresh, MSE{}, SGD{.lr = 0.1}}.step(inputs, targets)).epsilon(1e-12));
}

TEST_CASE("a step that would overflow is refused on all threads") {
  CoupledModel model;
  Trainer trainer{model, MSE{}, Adam{}};
  trainer.use(Threads{2});
  const Values weights(batch_rows, 1e200);
  CHECK(std::isfinite(trainer.backward(inputs, targets, weights)));
  CHECK_FALSE(trainer.update());
  CHECK(state(model) == state(CoupledModel{}));
}
