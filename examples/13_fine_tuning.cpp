// Fine-tuning. A model that has learnt three outputs from many rows is saved. Its trunk is then
// loaded under a new head, and frozen, so that a dozen rows are enough to learn a fourth output.

#include <array>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include <typenet/io/safetensors.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

using Trunk = Seq<Linear<2, 24>, Tanh, Linear<24, 4>>;
using Pretrained = Seq<Named<"trunk", Trunk>, Named<"head", Linear<4, 3>>>;
using Tuned = Seq<Named<"trunk", Frozen<Trunk>>, Named<"head", Linear<4, 1>>>;
using FromScratch = Seq<Trunk, Linear<4, 1>>;

struct Rows {
  std::vector<std::array<float, 2>> inputs;
  std::vector<std::array<float, 3>> old_targets;
  std::vector<float> new_targets;
};

Rows draw(int count, std::mt19937& random) {
  std::uniform_real_distribution<float> uniform{-1, 1};
  Rows rows;
  for (int i = 0; i < count; ++i) {
    const float a = uniform(random);
    const float b = uniform(random);
    const std::array old{std::sin(3 * a), 2 * a * b, std::cos(3 * b)};
    rows.inputs.push_back({a, b});
    rows.old_targets.push_back(old);
    rows.new_targets.push_back(old[0] - old[1] + 0.5f * old[2]);
  }
  return rows;
}

/// Trains on the few rows, and returns the error on the others.
float learn_new_task(AnyModel auto& model, const Rows& few, const Rows& others) {
  Trainer trainer{model, MSE{}, Adam{.lr = 0.02}};
  trainer.fit(few.inputs, few.new_targets, {.epochs = 600});
  return std::sqrt(trainer.loss(others.inputs, others.new_targets));
}

int main() {
  std::mt19937 random{1};
  const Rows many = draw(512, random);
  const Rows few = draw(12, random);

  Model<Pretrained> pretrained;
  Trainer{pretrained, MSE{}, Adam{.lr = 0.03}}.fit(many.inputs, many.old_targets,
                                                   {.epochs = 60, .schedule = schedule::Cosine{}});
  save_safetensors(pretrained, "pretrained.safetensors");

  // The new head keeps its first values, and the old one in the file is passed over.
  Model<Tuned> tuned;
  load_safetensors(tuned, "pretrained.safetensors", {.keep = {"head.*"}});
  const float tuned_error = learn_new_task(tuned, few, many);

  Model<FromScratch> from_scratch;
  const float scratch_error = learn_new_task(from_scratch, few, many);
  std::printf("error after 12 rows: %.3f fine-tuned, %.3f from scratch\n", tuned_error,
              scratch_error);

  const bool frozen = hidden_values<"trunk">(tuned, {0.3f, -0.6f}) ==
                      hidden_values<"trunk">(pretrained, {0.3f, -0.6f});
  std::printf("the trunk %s\n", frozen ? "is as it was loaded" : "has changed");
  return frozen && tuned_error < scratch_error / 2 ? 0 : 1;
}
