// Files in which a tensor is absent, or is tied to or computed from others.

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <typenet/io/safetensors.hpp>
#include <typenet/typenet.hpp>

#include "io/files.hpp"
#include "io/safetensors_file.hpp"

using namespace typenet;

namespace {

// Each network of python/export_state_dicts.py.
using TwoSquares = Seq<Linear<3, 3>, Tanh, Linear<3, 3>>;

// Its rows are (3, 4) and (0, -2), so with lengths of 10 and 3 it stands for (6, 8) and (0, -3).
SafetensorsFile with_direction(const std::string& name) {
  return SafetensorsFile{}.add(name, "[2,2]", {3, 4, 0, -2});
}

Values weight_from(const std::string& file, const SafetensorsOptions& options = {}) {
  Model<Linear<2, 2, NoBias>> model;
  load_safetensors(model, bytes(file), options);
  return values(model.get<"weight">());
}

}  // namespace

TEST_CASE("tied, normalised and pruned weights give PyTorch's results") {
  const std::string name = GENERATE("old_0", "old_1", "old_None", "new_0", "new_1", "new_None",
                                    "tied", "tied_norm", "pruned");
  CAPTURE(name);
  const fs::path path = exported("state_dicts.safetensors");
  const fs::path expected = exported("state_dicts.safetensors.expected");
  Model<TwoSquares> model;
  load_safetensors(model, path, {.prefix = name + "."});
  CHECK_THAT(results(model, read_tensor<float>(expected, "inputs")),
             Near(read_tensor<double>(expected, name), 1e-5));
  CHECK_THAT(read_tensor<double>(path, name + ".0.weight"),
             Near(read_tensor<double>(expected, name + ".0.weight"), 1e-6));
}

TEST_CASE("a weight that is computed in another way is refused with the cause") {
  const std::string name = GENERATE("old_spectral", "new_spectral", "stacked");
  const fs::path path = exported("state_dicts.safetensors");
  const std::string cause = '"' + name + ".0.weight\" is computed by spectral_norm or another";
  Model<TwoSquares> model;
  CHECK_ERROR(load_safetensors(model, path, {.prefix = name + "."}), cause);
  CHECK_ERROR(load_safetensors(model, path, {.prefix = name + ".", .ignore = {"*_u", "*_v"}}),
              cause);
  CHECK_ERROR(read_tensor<float>(path, name + ".0.weight"), cause);
}

TEST_CASE("the options apply to the name of a computed weight") {
  const std::string file = with_direction("module.w_v").add("module.w_g", "[2,1]", {10, 3}).str();
  SafetensorsOptions options{.rename = {{"w", "weight"}}};
  CHECK_ERROR(weight_from(file, options), "try {.prefix = \"module.\"}");
  options.prefix = "module.";
  CHECK(weight_from(file, options) == Values{6, 8, 0, -3});
  options.transpose = {"weight"};
  CHECK(weight_from(file, options) == Values{6, 0, 8, -3});

  Model<Input<1>> nothing;
  CHECK_ERROR(load_safetensors(nothing, bytes(file)), "unexpected: \"module.w_g\"");
  CHECK_NOTHROW(load_safetensors(nothing, bytes(file), {.ignore = {"*.w"}}));
  CHECK_ERROR(read_tensor<int>(bytes(file), "module.w"), "does not convert");
}

TEST_CASE("the parts of a computed weight are still tensors") {
  SafetensorsFile file = with_direction("weight_v").add("weight_g", "[2,1]", {10, 3});
  CHECK(read_tensor<double>(bytes(file.str()), "weight_g") == Values{10, 3});
  CHECK(weight_from(file.str(), {.ignore = {"*_g"}, .rename = {{"_v", ""}}}) ==
        Values{3, 4, 0, -2});
  file.add("weight", "[2,2]", {1, 2, 3, 4});
  CHECK_ERROR(weight_from(file.str()), "unexpected: \"weight_g\"");
}

TEST_CASE("a normalised matrix of several bands has rows of the lengths given") {
  const std::vector<float> lengths = wave(70, 2);
  Model<Linear<5, 70, NoBias>> model;
  load_safetensors(model, bytes(SafetensorsFile{}
                                    .add("weight_g", "[70,1]", lengths)
                                    .add("weight_v", "[70,5]", wave(350))
                                    .str()));
  Values squares(70);
  for (std::size_t i = 0; i < 350; ++i) squares[i / 5] += std::pow(model.get<"weight">()[i], 2);
  for (std::size_t row = 0; row < 70; ++row)
    CHECK(squares[row] == Approx(lengths[row] * lengths[row]).margin(1e-6));
}

TEST_CASE("parts that do not make a weight are refused") {
  for (const char* shape : {"[2]", "[2,1,1]"})
    CHECK_ERROR(weight_from(with_direction("weight_v").add("weight_g", shape, {1, 1}).str()),
                "unsupported: \"weight\"");
  CHECK_ERROR(weight_from(with_direction("weight_orig").add("weight_mask", "[1]", {1}).str()),
              "unsupported: \"weight\"");
  CHECK_ERROR(weight_from(with_direction("weight_v").str()), "missing: \"weight\"");
  CHECK_ERROR(weight_from(SafetensorsFile{}
                              .add("weight_v", "[2,2]", {1, 1, 0, 0})
                              .add("weight_g", "[2,1]", {1, 1})
                              .str()),
              "not finite: \"weight\"");
}

TEST_CASE("a tied tensor loads under any of its names, and must be used under one") {
  const std::string file =
      with_direction("encoder.weight").str(R"("decoder.weight":"encoder.weight","format":"pt")");
  CHECK(weight_from(file, {.prefix = "decoder."}) == Values{3, 4, 0, -2});
  CHECK(weight_from(file, {.prefix = "decoder.", .transpose = {"*"}}) == Values{3, 0, 4, -2});
  CHECK(weight_from(file, {.rename = {{"decoder.weight", "weight"}}}) == Values{3, 4, 0, -2});
  CHECK(read_tensor<double>(bytes(file), "decoder.weight") == Values{3, 4, 0, -2});
  CHECK_ERROR(weight_from(file), R"(try {.prefix = "decoder."} or {.prefix = "encoder."})");

  Model<Input<1>> nothing;
  CHECK_NOTHROW(load_safetensors(nothing, bytes(file), {.ignore = {"encoder.*"}}));
  CHECK_ERROR(load_safetensors(nothing, bytes(file), {.prefix = "decoder."}),
              "unexpected: \"decoder.weight\"");
}

TEST_CASE("metadata neither replaces a stored tensor nor adds an unexpected one") {
  const std::string file = with_direction("weight")
                               .add("other", "[2,2]", {1, 1, 1, 1})
                               .str(R"("weight":"other","watched":"weight")");
  CHECK(weight_from(file, {.ignore = {"other"}}) == Values{3, 4, 0, -2});
}

TEST_CASE("a BatchNorm loads without its count, which is then 0") {
  const std::string file = SafetensorsFile{}
                               .add("_orig_mod.weight", "[1]", {3})
                               .add("_orig_mod.bias", "[1]", {1})
                               .add("_orig_mod.running_mean", "[1]", {2})
                               .add("_orig_mod.running_var", "[1]", {4})
                               .str();
  Model<BatchNorm<1>> model;
  model.set<"num_batches_tracked">({5});
  CHECK_ERROR(load_safetensors(model, bytes(file)), "try {.prefix = \"_orig_mod.\"}");
  load_safetensors(model, bytes(file), {.prefix = "_orig_mod."});
  CHECK(model({6})[0] == Approx(7).margin(1e-4));
  CHECK(model.get<"num_batches_tracked">()[0] == 0);
}

TEST_CASE("a checkpoint must store every tensor itself") {
  const Folder folder;
  Model<BatchNorm<1>> model;
  Trainer trainer{model, SGD{}};
  save_checkpoint(trainer, folder / "saved");
  const std::string saved = contents(folder / "saved");
  CHECK_ERROR(load_checkpoint(trainer, bytes(replaced(saved, "_tracked", "_ignored"))),
              "missing: \"num_batches_tracked\"");

  const std::string tied =
      replaced(replaced(saved, R"("bias":)", R"("bios":)"), R"("format":"pt")", R"("bias":"bios")");
  CHECK_NOTHROW(load_safetensors(model, bytes(tied)));
  CHECK_ERROR(load_checkpoint(trainer, bytes(tied)), "missing: \"bias\"");
}

TEST_CASE("a probe's numbers may be laid out in any way, and a word among them is named") {
  const auto with_probe = [](const std::string& input) {
    return with_direction("weight").str(R"("typenet.probe_output":"[[5.0, -1e0]]",)"
                                        R"("typenet.probe_input":")" +
                                        input + '"');
  };
  CHECK_NOTHROW(weight_from(with_probe(R"([\r\n\t[1.  5.e-01]\r\n])")));
  CHECK_ERROR(weight_from(with_probe("tensor([[1., 0.5]])")), "it has \"tensor(\"");
  CHECK_ERROR(weight_from(with_probe("[1, nan]")), "finite numbers: it has \"nan\"");
}
