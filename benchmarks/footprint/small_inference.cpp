#include <array>

#include <typenet/typenet.hpp>

using namespace typenet;

float infer(const Model<Seq<Linear<3, 4>, ReLU, Linear<4, 1>, Sigmoid>>& model,
            const std::array<float, 3>& x) {
  return model(x)[0];
}
