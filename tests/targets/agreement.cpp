// Judges networks.cpp, however that was built, by PyTorch's results.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <string>

#include "catch.hpp"
#include "reference/recording.hpp"
#include "targets/networks.hpp"
#include "values.hpp"

using reference::noise;

namespace {

enum class Targets { reals, labels, distributions };

std::string key(const std::string& part, std::size_t rows) {
  return part + '/' + std::to_string(rows);
}

// The data are those of tests/reference/case.py.
struct Recorded {
  const char* name;
  decltype(&subject::smooth) make;
  std::size_t inputs;
  std::size_t outputs;
  Targets kind;

  [[nodiscard]] auto start(reference::Recording& recording) const {
    return make([&](const std::string& tensor, std::size_t size) {
      const auto& range = recording.numbers("start/" + tensor);
      return noise<float>("start/" + tensor, size, range[0], range[1]);
    });
  }

  [[nodiscard]] subject::Batch batch(std::size_t rows) const {
    const bool reals = kind == Targets::reals;
    subject::Batch result{
        noise<float>(key("inputs", rows), rows * inputs, 0, 2),
        noise<float>(key("targets", rows), rows * outputs, reals ? 0 : 0.5, reals ? 2 : 0.5),
        {}};
    for (std::size_t i = 0; i < rows; ++i) {
      const auto row = std::span{result.targets}.subspan(i * outputs, outputs);
      if (kind == Targets::labels) {
        result.labels.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
      } else if (kind == Targets::distributions) {
        const float sum = std::accumulate(row.begin(), row.end(), 0.0F);
        for (float& value : row) value /= sum;
      }
    }
    return result;
  }
};

constexpr std::array networks{
    Recorded{"smooth", subject::smooth, 5, 3, Targets::reals},
    Recorded{"wide_norms", subject::wide_norms, 77, 69, Targets::reals},
    Recorded{"batch_norm", subject::batch_norm, 7, 5, Targets::distributions},
#ifndef WITHOUT_WIDE  // For optimised builds, where it takes long to compile.
    Recorded{"wide", subject::wide, 131, 10, Targets::labels},
#endif
};

// Tries a step with `bad` as the last input, and another with it as the last target.
void check_refused(subject::Network& network, const subject::Batch& good, float bad) {
  CAPTURE(bad);
  const auto before = network.tensors();
  subject::Batch batch = good;
  batch.inputs.back() = bad;
  CHECK_FALSE(std::isfinite(network.step(batch)));
  if (good.labels.empty()) {
    batch = good;
    batch.targets.back() = bad;
    CHECK_FALSE(std::isfinite(network.step(batch)));
  }
  CHECK((network.tensors() == before));
}

}  // namespace

TEST_CASE("inference agrees with PyTorch, for one row and for many") {
  const Recorded net = GENERATE(from_range(networks));
  CAPTURE(net.name);
  reference::Recording recording{net.name, 1e-4};
  const auto network = net.start(recording);

  recording.check("predict/1", values(network->one_row(net.batch(1).inputs)));
  recording.check("jacobian", values(network->jacobian(net.batch(1).inputs)));
  for (const std::size_t rows : {1U, 2U, 7U, 16U, 19U, 37U, 64U, 75U, 261U}) {
    recording.check(key("predict", rows), values(network->predict(net.batch(rows).inputs)));
  }
}

TEST_CASE("steps agree with PyTorch, and those between them that are not finite are refused") {
  const Recorded net = GENERATE(from_range(networks));
  CAPTURE(net.name);
  reference::Recording recording{net.name, 1e-4};
  const auto network = net.start(recording);

  for (const std::size_t rows : {5U, 40U, 3U, 270U, 33U}) {
    CAPTURE(rows);
    check_refused(*network, net.batch(rows), std::numeric_limits<float>::quiet_NaN());
    check_refused(*network, net.batch(rows), std::numeric_limits<float>::infinity());
    recording.check(key("step", rows), {network->step(net.batch(rows))});
  }
  for (const auto& [name, tensor] : network->tensors()) {
    recording.check("trained/" + name, values(tensor));
  }
}
