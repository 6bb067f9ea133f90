// Without activations, depth is nothing: two Linear layers equal one with W = W2 W1 and
// b = W2 b1 + b2. In inference the same goes for scaling layers and BatchNorm.

#include <cmath>
#include <iostream>
#include <vector>

#include <typenet/inspect/fold.hpp>
#include <typenet/inspect/summary.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

using Net = Seq<Standardize<2>, Linear<2, 16>, Linear<16, 8>, BatchNorm<8>, ReLU, Dropout<0.1>,
                Linear<8, 1>, Rescale<1>>;

int main() {
  Model<Net> deep{Seed{1}};
  deep.calibrate(std::vector<float>{175, 71, 160, 63, 172, 69}, std::vector<float>{23, 25, 21});

  // The compiler works out the smaller type.
  const Model<Seq<Linear<2, 8>, ReLU, Linear<8, 1>>> folded = fold(deep);

  const auto [before] = deep({168, 72});
  const auto [after] = folded({168, 72});
  std::cout << summary(deep) << "\ngives " << before << ", and folded to\n\n"
            << summary(folded) << "\nit gives " << after << ".\n";
  return std::abs(after - before) < 1e-4F ? 0 : 1;
}
