// Reads the files that recording.py writes, which also describes them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"

namespace reference {

inline std::uint32_t crc32(const std::string& text) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const char letter : text) {
    crc ^= static_cast<unsigned char>(letter);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320);
  }
  return ~crc;
}

// Values spread evenly over [centre - spread, centre + spread).
template <class T>
std::vector<T> noise(const std::string& key, std::size_t count, double centre = 0,
                     double spread = 1) {
  std::uint64_t state = crc32(key);
  std::vector<T> values(count);
  for (T& value : values) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    value = static_cast<T>(centre + spread * (static_cast<double>(state >> 40) / 0x1p23 - 1));
  }
  return values;
}

class Recording {
 public:
  Recording(const std::string& name, double tolerance) : tolerance_(tolerance) {
    std::ifstream file(TYPENET_TESTS_DIR "/reference/data/" + name + ".txt");
    REQUIRE(file.is_open());
    for (std::string line, key; std::getline(file, line);) {
      std::istringstream words(line);
      words >> key;
      unread_[key] = {std::istream_iterator<double>(words), {}};
    }
    lines_ = unread_;
  }

  const std::vector<double>& numbers(const std::string& key) {
    CAPTURE(key);
    REQUIRE(lines_.contains(key));
    unread_.erase(key);
    return lines_[key];
  }

  std::vector<std::size_t> counts(const std::string& key) {
    std::vector<std::size_t> result;
    for (const double count : numbers(key)) result.push_back(static_cast<std::size_t>(count));
    return result;
  }

  // The tolerance is relative to the tensor's largest value, down to a floor: some gradients are
  // zero but for rounding.
  void check(const std::string& key, const std::vector<double>& values) {
    const auto& line = numbers(key);
    CAPTURE(key);
    REQUIRE(values.size() == static_cast<std::size_t>(line[0]));
    const std::vector expected(line.begin() + 2, line.end());
    const auto signs = noise<double>("signs", values.size());
    std::vector<double> sums(expected.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      sums[i % sums.size()] += signs[i] < 0 ? -values[i] : values[i];
    }
    const double size = std::max(line[1], 0.01);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      worst_error_ = std::max(worst_error_, std::abs(sums[i] - expected[i]) / size);
    }
    const double margin = tolerance_ * size;
    CAPTURE(sums, expected, margin);
    CHECK(std::ranges::equal(sums, expected,
                             [=](double a, double b) { return std::abs(a - b) <= margin; }));
  }

  // So that a test cannot pass by leaving out a tensor or a part.
  void check_all_read() const {
    std::string unread;
    for (const auto& line : unread_) unread += line.first + ' ';
    CAPTURE(unread);
    CHECK(unread.empty());
  }

  double worst_error() const { return worst_error_; }

 private:
  double tolerance_;
  double worst_error_ = 0;
  std::map<std::string, std::vector<double>> lines_;
  std::map<std::string, std::vector<double>> unread_;
};

}  // namespace reference
