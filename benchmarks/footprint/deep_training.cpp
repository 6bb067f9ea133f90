#include <cstddef>
#include <span>
#include <utility>

#include <typenet/typenet.hpp>

using namespace typenet;

template <std::size_t... I>
Seq<Seq<Linear<8 + I, 9 + I>, ReLU>...> widening(std::index_sequence<I...>);

float train(std::span<const float> inputs, std::span<const float> targets) {
  Model<decltype(widening(std::make_index_sequence<DEPTH>{}))> model;
  Trainer trainer{model, MSE{}, Adam{}};
  trainer.step(inputs, targets);
  return model(inputs.first<8>())[0];
}
