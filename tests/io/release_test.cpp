// Files that version 0.1.0 saved still load, and give what they gave there.

#include <cstddef>
#include <string>

#include <typenet/io/safetensors.hpp>

#include "io/files.hpp"
#include "io/release.hpp"
#include "io/safetensors_file.hpp"

using namespace typenet;

namespace {

fs::path released(const std::string& kind) {
  return TYPENET_TESTS_DIR "/io/data/release_0_1_0." + kind;
}

Near as_released(const char* name, double margin) {
  return {read_tensor<double>(released("expected"), name), margin};
}

// A layer whose description is longer and deeper than any that is parsed.
struct Verbose : Seq<RMSNorm<1, 1e-6>> {
  static std::string around(const std::string& inner) {
    std::string text = inner;
    for (int i = 0; i < 7000; ++i) text.insert(0, "Residual<").append(">");
    return text;
  }
  static std::string description() { return around(describe<RMSNorm<1, 1e-6>>()); }
};

}  // namespace

TEST_CASE("weights from version 0.1.0 load whole and in part") {
  const fs::path path = released(GENERATE("safetensors", "checkpoint"));
  REQUIRE_THAT(contents(path), contains("Residual<RMSNorm<6>, "));
  Model<release::Net> model;
  load_safetensors(model, path);
  CHECK_THAT(results(model, release::numbers(32)), as_released("outputs", 1e-5));

  Model<release::Body<RMSNorm<6, 1e-6>>> body;
  load_safetensors(body, path, {.prefix = release::body_prefix});
  CHECK_THAT(results(body, release::numbers(32)), as_released("body_outputs", 1e-5));
}

TEST_CASE("training goes on from a checkpoint of version 0.1.0 as it did there") {
  Model<release::Net> model;
  Trainer trainer{model, MSE{}, AdamW{}};
  load_checkpoint(trainer, released("checkpoint"));
  CHECK_THAT(release::train(trainer), as_released("losses", 1e-4));
  Values weights;
  for (const auto& tensor : Model<release::Net>::tensors) {
    for (std::size_t i = 0; i < tensor.size(); ++i)
      weights.push_back(tensor.read(model.packed().data(), i));
  }
  CHECK_THAT(weights, as_released("trained_weights", 1e-4));
}

TEST_CASE("an RMSNorm that version 0.1.0 saved without its eps loads with no other") {
  Model<release::NetWith<RMSNorm<6, 1e-5>>> model;
  Trainer trainer{model, AdamW{}};
  CHECK_ERROR(load_safetensors(model, released("safetensors")), "different network");
  CHECK_ERROR(load_checkpoint(trainer, released("checkpoint")), "different network");
  Model<release::Body<RMSNorm<6, 1e-5>>> body;
  CHECK_ERROR(load_safetensors(body, released("safetensors"), {.prefix = release::body_prefix}),
              "different network");
}

TEST_CASE("an RMSNorm without its eps is understood in a description of any length") {
  const auto checkpoint = [](const std::string& norm) {
    return SafetensorsFile{}
        .add("0.weight", "[1]", {2})
        .add("typenet.optimizer.moment1.0.weight", "[1]", {0})
        .str(R"("typenet.optimizer":"RMSprop","typenet.optimizer.lr":"1",)"
             R"("typenet.optimizer.alpha":"0.5","typenet.optimizer.eps":"1",)"
             R"("typenet.optimizer.steps":"4","typenet.optimizer.seed":"0",)"
             R"("typenet.network":"user::)" +
             Verbose::around(norm) + '"');
  };
  Model<Verbose> model;
  Trainer trainer{model, RMSprop{}};
  CHECK_ERROR(load_checkpoint(trainer, bytes(checkpoint("RMSNorm<1, 1e-60>"))),
              "different network");
  load_checkpoint(trainer, bytes(checkpoint("RMSNorm<1>")));
  CHECK(trainer.state().steps == 4);
  CHECK_NOTHROW(load_safetensors(model, bytes(checkpoint("RMSNorm<1>"))));
}
