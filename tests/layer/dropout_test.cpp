#include <array>
#include <cstddef>
#include <numeric>
#include <set>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;

TEST_CASE("Each Dropout has a mask of its own, and so has each row") {
  constexpr std::size_t count = 600, width = 200;
  using Row = std::array<float, width>;
  using Half = Dropout<0.5>;
  Model<Seq<Input<width>, Half, Gated<Half, Half>>> model;
  Trainer trainer{model, SGD{}};
  Row ones{};
  ones.fill(1);
  std::vector<Row> y(count);
  trainer.forward(std::vector(count, ones), y);

  // The first mask enters the product twice, so a value is 16 where all three masks keep it. The
  // mean is 2 with a standard error of 0.015; it would be 4 if two masks were the same.
  double sum = 0;
  for (const Row& row : y) sum = std::accumulate(row.begin(), row.end(), sum);
  CHECK(sum / (count * width) == Approx(2).margin(0.06));
  CHECK(std::set(y.begin(), y.end()).size() == count);
}
