// What the driver and a contestant's module know of each other.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "shape.hpp"

namespace bench {

inline constexpr std::size_t rows = 1024;
inline constexpr std::size_t batch = 64;
inline constexpr std::size_t steps = rows / batch;
/// Adam's settings.
inline constexpr double learning_rate = 1e-3, beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;

struct Dense {
  std::vector<float> weight;  ///< [outputs, inputs], row-major.
  std::vector<float> bias;
};

/// The same for every contestant. It outlives their entries.
struct Problem {
  Shape shape;
  std::vector<Dense> layers;
  const float* inputs;   ///< `rows` rows, row-major, from the start of a cache line.
  const float* targets;  ///< Likewise.
};

enum class Mode {
  one_row,    ///< A call for each row. The results are the outputs.
  many_rows,  ///< All rows, in any way. The results are the outputs.
  training,   ///< An Adam step on each batch in turn. The results are the MSE before each step.
};

/// Follows each call of `one_row`, so that the compiler cannot merge the calls into a batch.
inline void end_of_call() { asm volatile("" ::: "memory"); }

enum class Role { subject, peer, bound };

/// Every call is given the same place for its results.
using Run = std::function<void(float* results)>;

/// One way to do one job. The report shows a contestant at its best setting.
struct Entry {
  Mode mode;
  std::string setting;
  Run run;
  double rows_done = rows;
};

struct Contestant {
  std::string name;
  Role role = Role::peer;
  std::vector<Entry> entries;
};

}  // namespace bench

/// Each module defines this.
extern "C" [[gnu::visibility("default")]] void enter(const bench::Problem& problem,
                                                     bench::Contestant& contestant);
