// The network and the training behind the files data/release_0_1_0.*. This compiles with version
// 0.1.0 too, where `RMSNorm<N>` is the same type as `RMSNorm<N, 1e-6>`.
#pragma once

#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

namespace release {

using namespace typenet;

template <class Norm>
using Body = Seq<Linear<4, 6, NoBias>, BatchNorm<6>, GELU, Dropout<0.25>,
                 Residual<Norm, SwiGLU<6, 5, 6>>, LayerNorm<6, 1e-3>>;

template <class Norm>
using NetWith = Seq<Standardize<4>, MinMax<4>, Named<"a \"b\"\\\n", Body<Norm>>,
                    Gated<Sigmoid, Seq<RMSNorm<6, 1e-6>, Linear<6, 6>>>, LeakyReLU<0.2>,
                    Slice<1, 5>, Linear<4, 2>, Rescale<2>>;

using Net = NetWith<RMSNorm<6, 1e-6>>;

inline constexpr const char* body_prefix = "a \"b\"\\\n.";

// Multiples of 1/8, which are the same on every system.
inline std::vector<float> numbers(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i * i * 7 % 37) / 8 - 2;
  return values;
}

// Three steps on one batch, and then two epochs. Gives their losses.
std::vector<double> train(auto& trainer) {
  std::vector<double> losses(3);
  for (double& loss : losses) loss = trainer.step(numbers(32), numbers(16));
  const History history =
      trainer.fit(numbers(96), numbers(48), {.epochs = 2, .batch_size = 8, .seed = 7});
  losses.insert(losses.end(), history.loss.begin(), history.loss.end());
  return losses;
}

}  // namespace release
