// Rows with strides of their own: gaps between them, reversed, and columns of one table.

#include <cstddef>
#include <numeric>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// A table of three columns that holds 0, 1, 2, ..., and a model that gives a + 10 b.
struct Table {
  Table() {
    std::iota(cells.begin(), cells.end(), 0.0F);
    model.set<"weight">({1, 10});
  }

  static constexpr std::size_t count = 150;  // whole groups of rows and a rest, on any target
  std::vector<float> cells = std::vector<float>(3 * count);
  Model<Linear<2, 1, NoBias>> model;
};

}  // namespace

TEST_CASE_METHOD(Table, "predict reads two columns of a table and writes the third") {
  Values expected = values(cells);
  for (std::size_t i = 0; i < cells.size(); i += 3) {
    expected[i + 2] = expected[i] + 10 * expected[i + 1];
  }
  model.predict(rows<2>(cells.data(), count, 3, 1), rows<1>(cells.data() + 2, count, 3, 1));
  CHECK(values(cells) == expected);

  const auto onto_the_second_column = [&] {
    model.predict(rows<2>(cells.data(), count, 3, 1), rows<1>(cells.data() + 1, count, 3, 1));
  };
  CHECK_THAT(error_of(onto_the_second_column), contains("overlap"));
}

TEST_CASE_METHOD(Table, "With a negative stride, rows lie before their pointer") {
  const auto upwards = rows<2>(cells.data() + 6, 3, -3, 1);  // (6, 7), (3, 4), (0, 1)
  CHECK_THAT(error_of([&] { model.predict(upwards, rows<1>(cells.data() + 1, 3)); }),
             contains("overlap"));
  model.predict(upwards, rows<1>(cells.data() + 8, 3));
  CHECK(Values{cells[8], cells[9], cells[10]} == Values{76, 43, 10});
}
