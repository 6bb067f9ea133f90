#include <algorithm>
#include <span>

#include "../contest/modules/typenet_net.hpp"
#include "suite.hpp"

float train_and_run(std::span<const float> x, std::span<const float> targets, std::span<float> y) {
  return bench::for_each_net([&]<bench::Shape S> {
    typenet::Model<bench::NetOf<S>> model;
    typenet::Trainer trainer{model, typenet::MSE{}, typenet::Adam{}};
    const float loss = trainer.step(x, targets);
    model.predict(x, y);
    std::ranges::copy(model(x.first<S.inputs()>()), y.begin());
    return loss;
  });
}
