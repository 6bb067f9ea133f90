#include <array>
#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// Every view of `count` rows with strides from -7 to 7.
template <std::size_t N, class T>
std::vector<RowView<T, N>> all_views(T* data, std::size_t count) {
  std::vector<RowView<T, N>> views;
  for (int down = -7; down <= 7; ++down) {
    for (int across = -7; across <= 7; ++across)
      views.push_back(rows<N>(data, count, down, across));
  }
  return views;
}

template <std::size_t N, std::size_t M>
bool share_by_search(RowView<const float, N> a, RowView<float, M> b) {
  for (std::size_t i = 0; i < a.count * N; ++i) {
    for (std::size_t j = 0; j < b.count * M; ++j) {
      if (&a(i / N, i % N) == &b(j / M, j % M)) return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("predict reads the even columns of a table and writes the odd ones") {
  Model<Linear<3, 2, NoBias>> model;
  model.set<"weight">({1, 1, 1, 0, 0, 2});
  std::vector<float> table{1, 0, 2, 0, 3, 4, 0, 5, 0, 6};
  model.predict(rows<3>(table.data(), 2, 5, 2), rows<2>(table.data() + 1, 2, 5, 2));
  CHECK(values(table) == Values{1, 6, 2, 6, 3, 4, 15, 5, 12, 6});
}

TEST_CASE("views overlap just when a search finds a value in both") {
  const std::size_t count = GENERATE(1U, 4U);
  const int shift = GENERATE(-5, 1, 8);
  std::array<float, 100> memory{};
  const auto reads = all_views<3, const float>(&memory[50], count);
  int wrong = 0;
  for (const auto written : all_views<2>(&memory[50] + shift, count)) {
    const detail::Runs runs{written};
    if (runs.runs > 1 && runs.period < runs.length) continue;  // Refused before this question.
    for (const auto read : reads) {
      wrong += share_a_value(detail::Runs{read}, runs) != share_by_search(read, written) ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
}
