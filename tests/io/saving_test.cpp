#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <functional>
#include <iterator>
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

// Saves in a process that may write only 100 bytes to a file, and gives its status.
int save_with_little_room(const fs::path& path, void (*at_the_limit)(int)) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit small{100, 100};
    setrlimit(RLIMIT_FSIZE, &small);
    std::signal(SIGXFSZ, at_the_limit);
    try {
      save_safetensors(Model<networks::Mlp>{}, path);
    } catch (const Error& error) {
      if (std::string{error.what()}.starts_with(path.string() + ": cannot be written")) _exit(0);
    }
    _exit(1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

std::function<int(int)> at_fsync;

}  // namespace

// Stands in for the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int file) { return at_fsync ? at_fsync(file) : 0; }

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

TEST_CASE("a save that fails or is killed leaves the old file whole") {
  const Folder folder;
  const fs::path path = folder.write("model", "old");

  CHECK(save_with_little_room(path, SIG_IGN) == 0);
  CHECK(std::distance(fs::directory_iterator{folder.path}, {}) == 1);
  CHECK(WTERMSIG(save_with_little_room(path, [](int) { std::raise(SIGKILL); })) == SIGKILL);

  Model<networks::Mlp> model;
  model.rewrite([](float* packed) {
    packed[Model<networks::Mlp>::tensors[3].offset] = std::numeric_limits<float>::infinity();
  });
  CHECK_ERROR(save_safetensors(model, path), "not finite: \"1.bias\"");
  CHECK(contents(path) == "old");
}

TEST_CASE("a save replaces the old file only once the disk has all of the new one") {
  const Folder folder;
  const fs::path path = folder.write("model", "old");
  const Model<networks::Mlp> model;

  at_fsync = [](int) {
    errno = EIO;
    return -1;
  };
  CHECK_ERROR(save_safetensors(model, path), "cannot be written: Input/output error");
  CHECK(std::distance(fs::directory_iterator{folder.path}, {}) == 1);

  struct stat synced{};
  at_fsync = [&](int file) {
    CHECK(contents(path) == "old");
    return fstat(file, &synced);
  };
  save_safetensors(model, path);
  at_fsync = nullptr;
  CHECK(synced.st_size == std::ssize(contents(path)));
}

TEST_CASE("a save names the path that it cannot write") {
  const Folder folder;
  const Model<networks::Mlp> model;
  CHECK_ERROR(save_safetensors(model, folder / "absent/model"),
              (folder / "absent/model").string() + ": cannot be written: No such file");
  CHECK_ERROR(save_safetensors(model, folder.path), "not a regular file");
}

TEST_CASE("a save follows a link and keeps the permissions") {
  const Folder folder;
  const fs::path target = folder.write("target", "old");
  fs::permissions(target, fs::perms::owner_all);
  fs::create_symlink("target", folder / "link");
  save_safetensors(Model<networks::Mlp>{}, folder / "link");
  CHECK(read_tensor<float>(target, "3.bias").size() == 3);
  CHECK(fs::status(target).permissions() == fs::perms::owner_all);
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
