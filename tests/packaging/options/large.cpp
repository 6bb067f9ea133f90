// Checks a 2 MB model against one on the heap, and prints the instruction set that it chose.
#include <cmath>
#include <vector>

#include <large.hpp>

#include "models.hpp"

const float* weights_in_another_file();

int main() {
  const typenet::Model<models::Large> loaded{typenet::Seed{1}};
  check(same_bits(large, loaded), "the weights are bit-exact");
  check(large.packed().data() == weights_in_another_file(), "all files share the weights");

  std::vector<float> x(3 * large.inputs), y(3 * large.outputs), expected(y.size());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 5 * std::sin(static_cast<float>(i * i));
  const auto row = std::span{x}.first<large.inputs>();
  check(near(large(row), loaded(row), 1e-6), "one row agrees");
  check(large.classify(row) == loaded.classify(row), "the class agrees");

  const auto column_major = typenet::rows<large.inputs>(x.data(), 3, 1, 3);
  large.predict(column_major, y);
  loaded.predict(column_major, expected);
  check(near(y, expected, 1e-6), "many rows agree");
  std::puts(large.instruction_set().data());
}
