// The control loop's policy on a microcontroller, with no operating system and no heap.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <policy.hpp>

#include "board.hpp"

namespace {

using State = std::array<float, 4>;

constexpr std::array<State, 2> readings{State{0.5f, 0, 0.25f, 0},
                                        State{-0.2f, 0.4f, -0.03f, -0.3f}};

// The compiler's answers, for the processor's to be checked against.
constexpr std::array expected{policy(readings[0])[0], policy(readings[1])[0]};

[[gnu::noipa]] float control(const State& state) { return policy(state)[0]; }

}  // namespace

bool run() {
  bool right = true;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const float force = control(readings[i]);
    print("force: ");
    print(static_cast<std::int32_t>(1000 * force));
    print(" mN\n");
    right = right && std::abs(force - expected[i]) < 1e-4f;
  }
  return right;
}
