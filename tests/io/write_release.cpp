// Wrote data/release_0_1_0.* when it was built with the headers of version 0.1.0. Those files stand
// for the ones that users have, so never write them again with a later version.

#include <fstream>
#include <string>
#include <vector>

#include <typenet/io/safetensors.hpp>

#include "release.hpp"
#include "safetensors_file.hpp"

using namespace release;

int main() {
  SafetensorsFile expected;
  const auto record = [&](const std::string& name, const auto& values) {
    expected.add(name, "[" + std::to_string(values.size()) + "]", {values.begin(), values.end()});
  };
  const auto outputs_of = [](const auto& model) {
    std::vector<float> outputs(8 * model.outputs);
    model.predict(numbers(32), outputs);
    return outputs;
  };

  Model<Net> model{Seed{3}};
  Trainer trainer{model, MSE{}, AdamW{.lr = 0.02, .beta1 = 0.8, .eps = 1e-5, .weight_decay = 0.1}};
  trainer.fit(numbers(96), numbers(48), {.epochs = 3, .batch_size = 8, .seed = 7});
  save_safetensors(model, "release_0_1_0.safetensors");
  save_checkpoint(trainer, "release_0_1_0.checkpoint");
  record("outputs", outputs_of(model));

  Model<Body<RMSNorm<6, 1e-6>>> body;
  load_safetensors(body, "release_0_1_0.safetensors", {.prefix = body_prefix});
  record("body_outputs", outputs_of(body));

  record("losses", train(trainer));
  std::vector<double> weights;
  for (const auto& tensor : model.tensors) {
    for (std::size_t i = 0; i < tensor.size(); ++i)
      weights.push_back(tensor.read(model.packed().data(), i));
  }
  record("trained_weights", weights);
  std::ofstream{"release_0_1_0.expected", std::ios::binary} << expected.str();
}
