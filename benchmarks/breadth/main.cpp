// Times each feature through the calls that users make. Takes Google Benchmark's options.

#include <cstdio>
#include <exception>
#include <string>
#include <utility>

#include "breadth.hpp"

void breadth::add(const std::string& name, Job job) {
  benchmark::RegisterBenchmark(name.c_str(), [job = std::move(job)](benchmark::State& state) {
    job.run();
    for ([[maybe_unused]] auto iteration : state) job.run();
    state.counters["rows"] = static_cast<double>(job.rows);
  });
}

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  breadth::add_activations();
  breadth::add_layers();
  breadth::add_graphs();
  breadth::add_objectives();
  breadth::add_calls();
  breadth::add_latencies();
  breadth::add_parallel();
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
