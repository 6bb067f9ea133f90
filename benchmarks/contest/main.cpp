// Checks that the contestants agree on one net, then times them.
// Usage: contest NET MODULE... [Google Benchmark's options]

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <limits>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include <benchmark/benchmark.h>

#include "contestant.hpp"

namespace bench {
namespace {

constexpr std::array mode_names{"one_row", "many_rows", "training"};
constexpr std::array role_names{"subject", "peer", "bound"};

std::vector<float> uniform(std::size_t count, float limit) {
  static std::mt19937 random(1);
  std::vector<float> values(count);
  std::ranges::generate(values,
                        [&] { return std::uniform_real_distribution{-limit, limit}(random); });
  return values;
}

/// Random rows that start on a cache line.
class Rows {
 public:
  explicit Rows(std::size_t width) : values_{uniform(rows * width + line / sizeof(float), 1)} {}

  float* data() {
    void* start = values_.data();
    std::size_t room = line;
    return static_cast<float*>(std::align(line, sizeof(float), start, room));
  }

 private:
  static constexpr std::size_t line = 64;
  std::vector<float> values_;
};

std::vector<Dense> random_layers(const Shape& shape) {
  std::vector<Dense> layers;
  for (std::size_t i = 0; i < shape.layers; ++i) {
    const std::size_t in = shape.widths[i];
    const std::size_t out = shape.widths[i + 1];
    const float limit = std::sqrt(3 / static_cast<float>(in));
    layers.push_back({uniform(out * in, limit), uniform(out, 0.1F)});
  }
  return layers;
}

Contestant load(const char* path, const Problem& problem) {
  void* module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* function = module != nullptr ? dlsym(module, "enter") : nullptr;
  if (function == nullptr) throw std::runtime_error(dlerror());
  Contestant contestant;
  reinterpret_cast<decltype(&enter)>(function)(problem, contestant);
  return contestant;
}

/// Holds every entry to the results of the first one that did the same job.
class Referee {
 public:
  explicit Referee(const Shape& shape) : outputs_{rows * shape.outputs()} {}

  void check(const std::string& name, const Entry& entry, float* room) {
    const bool training = entry.mode == Mode::training;
    const std::span results{room, training ? steps : outputs_};
    std::ranges::fill(results, std::numeric_limits<float>::quiet_NaN());
    entry.run(room);

    std::vector<float>& expected = training ? losses_ : predictions_;
    if (expected.empty()) expected.assign(results.begin(), results.end());
    const float tolerance = training ? 1e-3F * expected.back() : 2e-5F;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!(std::abs(results[i] - expected[i]) <= tolerance)) {
        throw std::runtime_error(name + ": result " + std::to_string(i) + " is " +
                                 std::to_string(results[i]) + ", not " +
                                 std::to_string(expected[i]));
      }
    }
  }

 private:
  std::size_t outputs_;
  std::vector<float> predictions_, losses_;
};

/// Adam's moments decay into subnormal numbers, which would slow a peer that does not flush them.
void flush_denormals() {
#ifdef __SSE2__
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

void measure(benchmark::State& state, const Entry* entry, float* results) {
  entry->run(results);  // Takes the caches back from the last contestant.
  for ([[maybe_unused]] auto iteration : state) entry->run(results);
  state.counters["rows"] = entry->rows_done;
}

void hold_contest(const Shape& shape, std::span<char*> modules) {
  flush_denormals();
  Rows inputs{shape.inputs()};
  Rows targets{shape.outputs()};
  Rows results{shape.outputs()};
  const Problem problem{shape, random_layers(shape), inputs.data(), targets.data()};

  std::vector<Contestant> contestants;
  for (const char* path : modules) contestants.push_back(load(path, problem));

  Referee referee{shape};
  for (const Contestant& contestant : contestants) {
    for (const Entry& entry : contestant.entries) {
      const std::string name = std::string{mode_names[static_cast<std::size_t>(entry.mode)]} + '/' +
                               role_names[static_cast<std::size_t>(contestant.role)] + '/' +
                               contestant.name + '/' + entry.setting;
      if (contestant.role != Role::bound) referee.check(name, entry, results.data());
      benchmark::RegisterBenchmark(name.c_str(), measure, &entry, results.data());
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc < 3) throw std::invalid_argument("usage: contest NET MODULE... [--benchmark_...]");
  bench::hold_contest(bench::parse_shape(argv[1]), {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
