// Where the library may not go: the heap, a deep stack, and the bytes beside the caller's rows.

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <span>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "train/nets.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Huge = Seq<Linear<2048, 2048>, ReLU, Linear<2048, 2048>, ReLU, Linear<2048, 10>>;

std::atomic<int> allocations;

int allocations_in(auto action) {
  const int before = allocations;
  action();
  return allocations - before;
}

// What a thread takes from its stack before its function starts, and sanitizers add to each frame.
constexpr std::size_t thread_overhead = 32U << 10;

void run_on_stack(std::size_t bytes, auto action) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  REQUIRE(pthread_attr_setguardsize(&attributes, 128U << 20) == 0);  // no frame can jump over it
  const auto run = [](void* argument) -> void* {
    (*static_cast<decltype(action)*>(argument))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &action) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// A copy of some floats that ends where reading or writing faults.
class Guarded {
 public:
  explicit Guarded(const std::vector<float>& source)
      : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        start_(mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)) {
    REQUIRE(start_ != MAP_FAILED);
    REQUIRE(source.size() * sizeof(float) <= page_);
    float* end = static_cast<float*>(start_) + page_ / sizeof(float);
    REQUIRE(mprotect(end, page_, PROT_NONE) == 0);
    floats = {end - source.size(), end};
    std::ranges::copy(source, floats.begin());
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(start_, 2 * page_); }

  std::span<float> floats;

 private:
  std::size_t page_;
  void* start_;
};

}  // namespace

// Not inlined, or g++ takes a `free` of what `new` returned for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<std::size_t>(alignment);
  return std::aligned_alloc(unit, (size / unit + 1) * unit);
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  operator delete(memory);
}

TEST_CASE("Inference and steps allocate nothing") {
  const std::size_t rows = GENERATE(2U, 300U);
  const auto x = wave(3 * rows), t = wave(2 * rows), weights = wave(rows);
  auto y = t;
  CHECK(allocations_in([] { const Model<Stateful> small; }) == 0);
  Model<Stateful> model;
  model.calibrate(x);
  Trainer trainer{model, MSE{}, Adam{}};
  trainer.reserve(300);

  CHECK(allocations_in([&] {
          model.predict(x, y);
          y[0] = model({1, 2, 3})[0] + model.jacobian({1, 2, 3})[0][0];
          y[1] = static_cast<float>(model.classify({1, 2, 3}));
          trainer.step(x, t);
          y[2] = trainer.loss(x, t);
          trainer.backward(x, t, weights);
          trainer.clip_grad_norm(1);
          trainer.update();
          trainer.forward(x, y);
          trainer.backward_from(x, t);
        }) == 0);
}

TEST_CASE("A huge model and its trainer are safe on 512 KiB of stack, and allocate only at first") {
  const auto x = wave(40 * 2048UL), t = wave(40 * 10UL);
  auto y = t;
  int making = 0, running = 0;
  double first = 0, second = 0;
  run_on_stack(512U << 10, [&] {
    making = -allocations;
    Model<Huge> model;
    making += allocations;
    Model<Huge> copy = model;
    Trainer trainer{model, MSE{}, SGD{.lr = 0.001}};
    running = allocations_in([&] {
      first = trainer.step(x, t);
      second = trainer.loss(x, t);
      copy = model;
      copy.predict(x, y);
      y[0] = copy(std::span(x).first(2048))[0];
    });
  });
  CHECK(making == 1);
  CHECK(running == 0);
  CHECK(second < first);
}

TEST_CASE("The stack of calibration and of training does not grow with the width") {
  constexpr std::size_t width = 70'001;
  const auto x = wave(3 * width);
  double loss = 0;
  run_on_stack(512U << 10, [&] {
    Model<Seq<Standardize<width>, BatchNorm<width>, MinMax<width>, Rescale<width>>> model;
    loss = Trainer{model, MSE{}, Adam{}}.fit(x, x, {.validation = {x, x}}).loss[0];
  });
  CHECK(loss > 0);
}

TEST_CASE("predict keeps to its 320 KiB of stack, and 16 more, in wide scaling layers and norms") {
  constexpr std::size_t width = 26'624;  // The workspace of one row then takes 312 KiB.
  const auto x = wave(5 * width);
  std::vector<float> y(x.size());
  const Model<Seq<Standardize<width>, BatchNorm<width, 0>>> model;
  run_on_stack((336U << 10) + thread_overhead, [&] { model.predict(x, y); });
  CHECK(y == x);
}

TEST_CASE("Rows may start at any float and end at a guard page") {
  const std::size_t rows = GENERATE(2U, 3U, 17U, 65U, 259U);
  const auto x = wave(3 * rows), t = wave(2 * rows), weights = wave(rows);
  Model<Stateful> model;
  model.calibrate(Guarded(x).floats);
  Trainer trainer{model, MSE{}, Adam{}};

  CHECK(model(Guarded(wave(3)).floats) == model(wave(3)));

  auto y = t;
  model.predict(x, y);
  const Guarded guarded_y(t);
  model.predict(Guarded(x).floats, guarded_y.floats);
  CHECK(values(guarded_y.floats) == values(y));

  CHECK(trainer.backward(Guarded(x).floats, Guarded(t).floats, Guarded(weights).floats) ==
        trainer.backward(x, t, weights));
}

// A first Linear reads the caller's rows where they lie, and the last one may write there.
TEMPLATE_TEST_CASE("A bare Linear stays within rows that end at a guard page", "", (Linear<3, 3>),
                   (Linear<67, 1>)) {
  Model<TestType> model;
  constexpr std::size_t inputs = Model<TestType>::inputs, outputs = Model<TestType>::outputs;
  model.template set<"weight">(Guarded(std::vector<float>(outputs * inputs, 2)).floats);
  model.template set<"bias">(Guarded(std::vector<float>(outputs, 1)).floats);
  const auto ones = [](std::size_t count) { return Guarded(std::vector<float>(count, 1)); };

  CHECK(model(ones(inputs).floats)[0] == 2 * inputs + 1);
  const Guarded jacobian = ones(outputs * inputs);
  model.jacobian(ones(inputs).floats, jacobian.floats);
  CHECK(values(jacobian.floats) == Values(outputs * inputs, 2));

  const std::size_t rows = GENERATE(1U, 7U, 15U);
  const Guarded x = ones(rows * inputs), y = ones(rows * outputs), dx = ones(rows * inputs);
  Trainer{model, SGD{}}.backward_from(x.floats, y.floats, dx.floats);
  CHECK(values(dx.floats) == Values(rows * inputs, 2 * outputs));
  model.predict(x.floats, y.floats);
  CHECK(values(y.floats) == Values(rows * outputs, 2 * inputs + 1));
}
