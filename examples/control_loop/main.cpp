// A control loop whose policy is a constant in the program: no file, parser, heap or start-up code.

#include <cmath>
#include <cstdio>

#include <policy.hpp>  // written from policy.onnx by typenet_embed

#include "cart_pole.hpp"

// The compiler can run it too: the cart must move to get under a leaning pole.
static_assert(policy({0, 0, 0.1f, 0})[0] > 0 && policy({0, 0, -0.1f, 0})[0] < 0);

int main() {
  State state{0.5f, 0, 0.25f, 0};
  for (int step = 0; step < 500; ++step) {
    const auto [force] = policy(state);
    if (step % 50 == 0) {
      std::printf("%2.0f s: cart at %6.3f m, pole at %6.3f rad, force %6.2f N\n",
                  static_cast<float>(step) * tick, state[0], state[2], force);
    }
    state = advance(state, force);
  }
  return std::abs(state[0]) < 0.1f && std::abs(state[2]) < 0.01f ? 0 : 1;
}
