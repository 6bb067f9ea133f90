// One row at a time, where every input depends on the last output, as in a control loop.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "breadth.hpp"

namespace breadth {
namespace {

template <class M>
class Loop {
 public:
  void operator()(std::size_t row) {
    const float* source = rows_.data() + row % usual_rows * M::inputs;
    std::array<float, M::inputs> x;
    for (std::size_t i = 0; i < M::inputs; ++i) x[i] = source[i] + 0.1F * last_;
    auto y = model_(x);
    last_ = y[0];
    benchmark::DoNotOptimize(y);
  }

 private:
  M model_;
  std::span<const float> rows_ = inputs<M>(0, usual_rows);
  float last_ = 0;
};

/// The percentiles time each call alone, so they include a reading of the clock.
void add_latency(const std::string& name, auto call) {
  const std::string row = "Latency of a row that depends on the last output/" + name;
  add(row + "/mean, no clock", in_batches(1, call));
  benchmark::RegisterBenchmark((row + "/").c_str(), [call](benchmark::State& state) mutable {
    using Clock = std::chrono::steady_clock;
    std::vector<double> times;
    times.reserve(static_cast<std::size_t>(state.max_iterations));
    for ([[maybe_unused]] auto iteration : state) {
      const auto start = Clock::now();
      call(times.size());
      times.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
    }
    std::ranges::sort(times);
    state.counters["median"] = times[times.size() / 2];
    state.counters["99.9th percentile"] = times[times.size() * 999 / 1000];
  })->Iterations(20'000);
}

}  // namespace

void add_latencies() {
  add_latency("The clock alone", [](std::size_t row) { benchmark::DoNotOptimize(row); });
  add_latency("3-4-1 ReLU, Sigmoid", Loop<Model<Seq<Linear<3, 4>, ReLU, Linear<4, 1>, Sigmoid>>>{});
  add_latency("16-32-4 Tanh", Loop<Model<Plain>>{});
  add_latency("17-64-64-6 Tanh",
              Loop<Model<Seq<Linear<17, 64>, Tanh, Linear<64, 64>, Tanh, Linear<64, 6>>>>{});
  add_latency("17-256-256-6 ReLU",
              Loop<Model<Seq<Linear<17, 256>, ReLU, Linear<256, 256>, ReLU, Linear<256, 6>>>>{});
}

}  // namespace breadth
