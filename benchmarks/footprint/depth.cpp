// Layers of only a few sizes share their kernels, so this shows what depth itself costs.

#include <cstddef>
#include <span>
#include <utility>

#include <typenet/typenet.hpp>

using namespace typenet;

template <std::size_t... I>
Seq<Seq<Linear<8 + I % 7, 8 + (I + 1) % 7>, ReLU>...> cycling(std::index_sequence<I...>);

float train(std::span<const float> inputs, std::span<const float> targets) {
  Model<decltype(cycling(std::make_index_sequence<LAYERS>{}))> model;
  Trainer trainer{model, MSE{}, Adam{}};
  trainer.step(inputs, targets);
  return model(inputs.first<8>())[0];
}
