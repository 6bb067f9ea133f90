#include <algorithm>
#include <limits>
#include <vector>

#include <typenet/io/onnx.hpp>
#include <typenet/io/safetensors.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"

using namespace typenet;

namespace {

using Trained =
    Seq<Standardize<3>, Linear<3, 5>, BatchNorm<5>, Sigmoid, Dropout<0.25>, Linear<5, 2>>;

void train(auto& trainer) {
  trainer.fit(wave(60), wave(40, 1), {.epochs = 2, .batch_size = 6, .seed = 7});
}

}  // namespace

TEST_CASE("stopping and resuming gives the same bits as not stopping") {
  const Folder folder;
  Model<Trained> model;
  Trainer trainer{
      model, MSE{},
      AdamW{.lr = 0.1 / 3, .beta1 = 0.8, .beta2 = 0.9, .eps = 1e-7, .weight_decay = 0.3}};
  train(trainer);
  save_checkpoint(trainer, folder / "checkpoint");

  Model<Trained> other{Seed{9}};
  Trainer resumed{other, MSE{}, AdamW{}};
  load_checkpoint(resumed, folder / "checkpoint");
  for (auto* each : {&trainer, &resumed}) {
    each->step(wave(12), wave(8));  // its dropout follows the seed of the last fit
    train(*each);
  }
  CHECK(resumed.state().steps == 17);
  CHECK(std::ranges::equal(other.packed(), model.packed()));

  load_safetensors(other, folder / "checkpoint");
  CHECK(values(other.get<"1.bias">()) == read_tensor<double>(folder / "checkpoint", "1.bias"));
}

TEST_CASE("a checkpoint restores every setting, and only into the same training") {
  const Folder folder;
  const fs::path path = folder / "checkpoint";
  Model<Trained> model;
  save_checkpoint(
      Trainer{model, SGD{.lr = 0.5, .momentum = 0.25, .weight_decay = 0.125, .nesterov = true}},
      path);
  Trainer sgd{model, SGD{}};
  CHECK_ERROR(load_checkpoint(sgd, bytes(replaced(contents(path), "\"0.5\"", "\"-.5\""))),
              "lr is -0.5");
  CHECK_ERROR(
      load_checkpoint(sgd, bytes(replaced(contents(path), "moment1.5.bias", "moment1.5.bios"))),
      "missing");
  CHECK_ERROR(
      load_checkpoint(sgd, bytes(replaced(contents(path), "Dropout<0.25>", "Dropout<0.75>"))),
      "different network");
  CHECK_ERROR(load_checkpoint(sgd, exported("mlp_float32.safetensors")), "not a checkpoint");
  CHECK(sgd.optimizer().lr == SGD{}.lr);
  load_checkpoint(sgd, path);
  const auto [lr, momentum, decay, nesterov] = sgd.optimizer();
  CHECK(Values{lr, momentum, decay, nesterov ? 1.0 : 0.0} == Values{0.5, 0.25, 0.125, 1});

  Trainer rmsprop{model, RMSprop{}};
  CHECK_ERROR(load_checkpoint(rmsprop, path), "optimiser \"SGD\", and the trainer has \"RMSprop\"");
  save_checkpoint(Trainer{model, RMSprop{.lr = 0.5, .alpha = 0.25, .eps = 0.125}}, path);
  load_checkpoint(rmsprop, path);
  CHECK(Values{rmsprop.optimizer().lr, rmsprop.optimizer().alpha, rmsprop.optimizer().eps} ==
        Values{0.5, 0.25, 0.125});
}

TEST_CASE("a BFloat16 model rounds what it loads, and saves what it holds") {
  using Net = Seq<Linear<19, 70>, Linear<70, 3>>;  // An odd depth, two panels, both orientations.
  const Folder folder;
  const Model<Net> original{Seed{5}};
  save_safetensors(original, folder / "float");

  Model<Net, BFloat16> half;
  load_safetensors(half, folder / "float");
  const Model<Net> rounded{Model<Net, BFloat16>{original}};
  CHECK(std::ranges::equal(Model<Net>{half}.packed(), rounded.packed()));

  save_safetensors(half, folder / "half");
  Model<Net> back;
  load_safetensors(back, folder / "half");
  CHECK(std::ranges::equal(back.packed(), rounded.packed()));
}

TEST_CASE("a BFloat16 model refuses a weight that would round to infinity") {
  const Folder folder;
  Model<Linear<1, 1, NoBias>> model;
  Model<Linear<1, 1, NoBias>, BFloat16> half;
  model.set<"weight">({-0x1.ffp127F});
  save_safetensors(model, folder / "safetensors");
  save_onnx(model, folder / "onnx");
  CHECK_ERROR(load_safetensors(half, folder / "safetensors"), "too large for the model");
  CHECK_ERROR(load_onnx(half, folder / "onnx"), "not finite");

  model.set<"weight">({0x1.fefffep127F});
  save_safetensors(model, folder / "safetensors");
  load_safetensors(half, folder / "safetensors");
  CHECK(half.get<"weight">()[0] == 0x1.fep127F);
}
