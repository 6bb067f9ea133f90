#include "refusals.hpp"

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "catch.hpp"
#include "io/safetensors_file.hpp"

namespace {

using Limits = std::numeric_limits<float>;
constexpr float not_finite[]{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};

std::string file_with(float weight, std::size_t at) {
  std::vector<float> weights(21, 1);
  weights[at] = weight;
  return SafetensorsFile{}.add("weight", "[1,21]", weights).add("bias", "[1]", {0}).str();
}

}  // namespace

TEST_CASE("under -ffast-math a weight that is not finite is not loaded") {
  const std::size_t at = GENERATE(0U, 20U);  // In a whole pack, and after the last one.
  for (const float bad : not_finite) {
    CAPTURE(at, bad);
    CHECK_THAT(fast::load(file_with(bad, at)), contains("not finite: \"weight\""));
    CHECK_THAT(fast::load_halved(file_with(bad, at)), contains("not finite: \"weight\""));
  }
  CHECK(fast::load(file_with(Limits::max(), at)).empty());
  CHECK(fast::load_halved(file_with(3e38F, at)).empty());
  CHECK_THAT(fast::load_halved(file_with(Limits::max(), at)), contains("not finite: \"weight\""));
}

TEST_CASE("under -ffast-math a weight that is not finite is not saved") {
  const auto save = GENERATE(fast::save_safetensors, fast::save_header);
  for (const float bad : not_finite) {
    CAPTURE(bad);
    CHECK_THAT(save(bad, "saved"), contains("not finite: \"weight\""));
  }
  CHECK_FALSE(std::filesystem::exists("saved"));
  CHECK(save(Limits::max(), "saved").empty());
  CHECK(std::filesystem::remove("saved"));
}

TEST_CASE("under -ffast-math fit and calibrate refuse what is not finite") {
  for (const float bad : not_finite) {
    CAPTURE(bad);
    CHECK_THAT(fast::fit(bad, 0.1, 1), contains("epoch 1, batch 1"));
    CHECK_THAT(fast::fit(1, bad, 1), contains("lr"));
    CHECK_THAT(fast::fit(1, 0.1, bad), contains("max_grad_norm"));
    CHECK_THAT(fast::calibrate(bad), contains("finite"));
  }
  CHECK(fast::fit(1, 0.1, 1).empty());
  CHECK(fast::calibrate(1).empty());
}
