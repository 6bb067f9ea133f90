// A network stands in for a costly simulation, and its Jacobian runs that simulation backwards:
// which inputs give these outputs? The model takes and gives raw physical units throughout.

#include <array>
#include <cmath>
#include <iostream>
#include <vector>

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

using Pair = std::array<double, 2>;

// Air at a temperature in K and a pressure in Pa: its density in kg/m^3 and speed of sound in m/s.
Pair simulate(Pair state) {
  const auto [temperature, pressure] = state;
  return {pressure / (287.05 * temperature), std::sqrt(1.4 * 287.05 * temperature)};
}

using Net = Seq<Standardize<2>, Linear<2, 16>, Tanh, Linear<16, 2>, Rescale<2>>;

}  // namespace

int main() {
  std::vector<Pair> states;
  std::vector<Pair> results;
  for (int kelvin = 250; kelvin <= 550; kelvin += 20) {
    for (int kilopascal = 50; kilopascal <= 200; kilopascal += 10) {
      states.push_back({1.0 * kelvin, 1e3 * kilopascal});
      results.push_back(simulate(states.back()));
    }
  }

  // `fit` sets both scaling layers. `Scaled` makes the density count as much as the speed.
  Model<Net, double> surrogate;
  Trainer trainer{surrogate, Scaled{MSE{}}, Adam{.lr = 0.02}};
  trainer.fit(states, results, {.epochs = 1000, .schedule = schedule::Cosine{}});

  const Pair truth{315, 163e3};
  const Pair wanted = simulate(truth);
  std::cout << "Which air has " << wanted[0] << " kg/m^3 and " << wanted[1] << " m/s?\n";

  Pair state{450, 100e3};
  for (int step = 1; step <= 5; ++step) {
    const auto [density, speed] = surrogate(state);
    const Pair miss{density - wanted[0], speed - wanted[1]};
    const auto j = surrogate.jacobian(state);
    const double determinant = j[0][0] * j[1][1] - j[0][1] * j[1][0];
    state[0] -= (j[1][1] * miss[0] - j[0][1] * miss[1]) / determinant;
    state[1] -= (j[0][0] * miss[1] - j[1][0] * miss[0]) / determinant;
    std::cout << "Newton step " << step << ": " << state[0] << " K, " << state[1] << " Pa\n";
  }
  std::cout << "The truth:     " << truth[0] << " K, " << truth[1] << " Pa\n";
  return std::hypot(state[0] / truth[0] - 1, state[1] / truth[1] - 1) < 0.01 ? 0 : 1;
}
