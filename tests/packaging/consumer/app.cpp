// Compares the embedded model with the same weights in the safetensors file that it is given.
#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

#include <policy.hpp>
#include <typenet/io/safetensors.hpp>

int main(int /*count*/, char** arguments) {
  std::cout << "typenet runs on " << typenet::instruction_set << '\n';
  const auto stored = typenet::read_tensor<float>(arguments[1], "0.weight");
  const bool same = std::ranges::equal(policy.get<"0.weight">(), stored);

  constexpr std::array<float, policy.inputs> row{1, -2, 0.5f};
  constexpr float expected = policy(row)[0];
  return same && std::abs(policy(row)[0] - expected) < 1e-5f ? 0 : 1;
}
