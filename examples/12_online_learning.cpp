// Learning inside a real-time loop, one sample at a time. A network cancels the distortion of an
// amplifier whose gain changes halfway through. No step allocates, locks or calls the system.

#include <array>
#include <cmath>
#include <cstdio>

#include <typenet/typenet.hpp>

using namespace typenet;

int main() {
  StaticModel<Seq<Linear<1, 16>, Tanh, Linear<16, 1>>> inverse;
  Trainer trainer{inverse, MSE{}, Adam{.lr = 0.002}};

  constexpr int samples = 2000;  // between reports
  std::array<float, 10> errors{};
  int now = 0;
  for (float& error : errors) {
    const float gain = now < 5 * samples ? 1.0f : 2.0f;
    for (const int end = now + samples; now < end; ++now) {
      const std::array sent{std::sin(0.9f * static_cast<float>(now))};
      const std::array heard{gain * std::tanh(0.5f * sent[0])};
      // `step` returns the loss before its update: the error on a sample not yet seen.
      error += static_cast<float>(trainer.step(heard, sent)) / samples;
    }
    std::printf("%5d samples, gain %.1f: error %.4f\n", now, gain, std::sqrt(error));
  }

  const bool learned = errors[4] < errors[0] / 4;
  const bool adapted = errors[5] > errors[4] && errors[9] < errors[5] / 4;
  return learned && adapted ? 0 : 1;
}
