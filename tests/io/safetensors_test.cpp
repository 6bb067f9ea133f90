#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include <typenet/io/safetensors.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"
#include "io/safetensors_file.hpp"

using namespace typenet;
using networks::Everything, networks::Mlp;

TEST_CASE("a state_dict loads as it is, and gives PyTorch's results") {
  Model<Everything> model;
  load_safetensors(model, exported("everything.safetensors"));
  check_results(model, "everything.safetensors");
  CHECK(model.get<"3.num_batches_tracked">()[0] == (1 << 24) + 1);
}

TEST_CASE("every width of real converts") {
  for (const std::string type : {"float16", "bfloat16", "float32", "float64"}) {
    const std::string name = "mlp_" + type + ".safetensors";
    Model<Mlp> model;
    Model<Mlp, double> wide;
    load_safetensors(model, exported(name));
    load_safetensors(wide, bytes(contents(exported(name))));
    check_results(model, name);
    check_results(wide, name);
  }
}

TEST_CASE("a saved file holds what PyTorch's does, and loads back exactly") {
  const Folder folder;
  const fs::path original = exported("everything.safetensors");
  Model<Everything> model;
  load_safetensors(model, original);
  save_safetensors(model, folder / "saved");
  for (const auto& tensor : Model<Everything>::tensors) {
    CHECK(read_tensor<double>(folder / "saved", tensor.name.view()) ==
          read_tensor<double>(original, tensor.name.view()));
  }
  CHECK(read_tensor<std::int64_t>(folder / "saved", "3.num_batches_tracked") ==
        std::vector<std::int64_t>{(1 << 24) + 1});
  Model<Everything> copy{Seed{1}};
  load_safetensors(copy, folder / "saved");
  CHECK(std::ranges::equal(copy.packed(), model.packed()));
}

// The tests run on several instruction sets and compilers.
TEST_CASE("a file of format version 1 loads, and is saved again byte for byte") {
  const Folder folder;
  const fs::path kept = TYPENET_TESTS_DIR "/io/data/version_1.safetensors";
  Model<Everything> model;
  load_safetensors(model, kept);
  save_safetensors(model, folder / "saved");

  // The one difference is that a description now states RMSNorm's eps.
  const std::string old = contents(kept);
  const std::size_t data = 8 + static_cast<unsigned char>(old[0]) +
                           std::size_t{256} * static_cast<unsigned char>(old[1]);
  std::string header = replaced(old.substr(8, data - 8), "RMSNorm<7>", "RMSNorm<7, 1e-6>");
  header.erase(header.rfind('}') + 1);
  header.resize((header.size() + 7) / 8 * 8, ' ');
  CHECK((contents(folder / "saved") == safetensors_bytes(header, old.substr(data))));
  CHECK_ERROR(load_safetensors(
                  model, bytes(replaced(contents(kept), R"(version":"1")", R"(version":"2")"))),
              "format version \"2\", and this typenet reads version 1");
}

TEST_CASE("one Error lists every fault, and the model is as it was") {
  const auto file = SafetensorsFile{}
                        .add("0.mean", "[4]", {1, 2, 3, 4})
                        .add("0.std", "[4]", {1, 1, std::numeric_limits<float>::quiet_NaN(), 1})
                        .add("1.weight", "[4,6]", wave(24))
                        .add("1.bias", "[6]", wave(6), "I32")
                        .add("3.bias", "[2]", {1, 2})
                        .add("4.weight", "[1]", {1})
                        .str();
  Model<Mlp> model;
  CHECK(error_of([&] { load_safetensors(model, bytes(file)); }) ==
        R"(the bytes given: the tensors do not fit the model
  not finite: "0.std" [4] holds NaN, infinity or a value too large for the model
  misshapen: "1.weight" is [4, 6] in the file and [6, 4] in the model; .transpose would make it fit
  wrong type: "1.bias" is I32; weights are F16, BF16, F32 or F64
  missing: "3.weight" [3, 6]
  misshapen: "3.bias" is [2] in the file and [3] in the model
  unexpected: "4.weight" [1])");
  CHECK(std::ranges::equal(model.packed(), Model<Mlp>{}.packed()));
}

TEST_CASE("one tensor too many or too few is enough to refuse a file") {
  Model<Seq<Linear<2, 1>>> model;
  const Values before = values(model.packed());
  auto file = SafetensorsFile{}.add("0.weight", "[1,2]", {1, 2});
  CHECK_ERROR(load_safetensors(model, bytes(file.str())), R"(missing: "0.bias")");
  file.add("0.bias", "[1]", {3}).add("1.bias", "[1]", {4});
  CHECK_ERROR(load_safetensors(model, bytes(file.str())), R"(unexpected: "1.bias")");
  CHECK(values(model.packed()) == before);
}

TEST_CASE("a prefix or a pattern picks part of a file") {
  const fs::path path = exported("actor_critic.safetensors");
  Model<Mlp> model;
  CHECK_ERROR(load_safetensors(model, path), "try {.prefix = \"actor.\"}");
  CHECK_ERROR(load_safetensors(model, path, {.prefix = "actor"}), "try {.prefix = \"actor.\"}");
  load_safetensors(model, path, {.prefix = "actor."});
  check_results(model, "mlp_float32.safetensors");

  Model<Named<"actor", Mlp>> named;
  CHECK_ERROR(load_safetensors(named, path, {.ignore = {"critic.*"}}), "unexpected: \"log_std\"");
  load_safetensors(named, path, {.ignore = {"c*t*c.*", "log_std"}});
  check_results(named, "mlp_float32.safetensors");
}

TEST_CASE("names are cut, ignored, renamed and transposed, in that order") {
  const auto file = SafetensorsFile{}
                        .add("net.0._mean", "[1,4]", {1, 2, 3, 4})
                        .add("net.0._std", "[1,4]", {1, 1, 1, 1})
                        .add("net.0._var", "[1]", {std::numeric_limits<float>::infinity()})
                        .add("net.1.weight", "[4,6]", wave(24))
                        .add("net.1.bias", "[6]", wave(6))
                        .add("net.3.weight", "[6,3]", wave(18))
                        .add("net.3.bias", "[3]", wave(3))
                        .add("other", "[8]", {0}, "F4")
                        .str();
  SafetensorsOptions options{.prefix = "net.",
                             .ignore = {"0._var"},
                             .rename = {{"._mean", ".mean"}, {"._std", ".std"}},
                             .transpose = {"*.weight"}};
  Model<Mlp> model;
  load_safetensors(model, bytes(file), options);
  CHECK(values(model.get<"0.mean">()) == Values{1, 2, 3, 4});
  CHECK(model.get<"1.weight">()[2 * 4 + 1] == wave(24)[1 * 6 + 2]);

  options.transpose.emplace_back("*.wieght");
  options.rename.push_back({"3.bias", "1.bias"});
  CHECK_ERROR(load_safetensors(model, bytes(file), options), "\"*.wieght\" matches no tensor");
  CHECK_ERROR(load_safetensors(model, bytes(file), options), "both become \"1.bias\"");
}

TEST_CASE("a variance in the place of a deviation is pointed out") {
  const auto file =
      SafetensorsFile{}.add("0.mean", "[1]", {1}).add("0.running_var", "[1]", {4}).str();
  Model<Seq<Standardize<1>>> model;
  CHECK_ERROR(load_safetensors(model, bytes(file)),
              "missing: \"0.std\" [1]; do not rename \"0.running_var\", but save sqrt(var + eps)");
}

TEST_CASE("a matrix of several bands loads in either order and either layout") {
  Model<Seq<Linear<130, 70, NoBias>, Linear<70, 2, NoBias>>> model;
  const auto first = wave(9100);
  const auto second = wave(140, 1);
  load_safetensors(model, bytes(SafetensorsFile{}
                                    .add("0.weight", "[70,130]", first)
                                    .add("1.weight", "[2,70]", second)
                                    .str()));
  CHECK((values(model.get<"0.weight">(), model.get<"1.weight">()) == values(first, second)));

  load_safetensors(model,
                   bytes(SafetensorsFile{}
                             .add("0.weight", "[130,70]", first)
                             .add("1.weight", "[70,2]", second)
                             .str()),
                   {.transpose = {"*"}});
  Values expected;
  for (std::size_t i = 0; i < first.size(); ++i) expected.push_back(first[i % 130 * 70 + i / 130]);
  for (std::size_t i = 0; i < second.size(); ++i) expected.push_back(second[i % 70 * 2 + i / 70]);
  CHECK((values(model.get<"0.weight">(), model.get<"1.weight">()) == expected));
}

TEMPLATE_TEST_CASE("wide matrices are saved row by row, and load whole or not at all", "", float,
                   double) {
  using Wide = Model<Seq<Linear<83, 150, NoBias>, Linear<150, 17, NoBias>>, TestType>;
  STATIC_REQUIRE(Wide::tensors[0].along_rows() != Wide::tensors[1].along_rows());
  const Folder folder;
  const auto first = wave<TestType>(std::size_t{150} * 83);
  const auto second = wave<TestType>(std::size_t{17} * 150, 1);
  Wide model;
  model.template set<"0.weight">(first);
  model.template set<"1.weight">(second);
  save_safetensors(model, folder / "wide");
  CHECK((read_tensor<TestType>(folder / "wide", "0.weight") == first));
  CHECK((read_tensor<TestType>(folder / "wide", "1.weight") == second));

  Wide copy;
  std::string spoiled = contents(folder / "wide");
  spoiled.replace(spoiled.size() - 2, 2, "\xff\xff");  // The last value becomes NaN.
  CHECK_ERROR(load_safetensors(copy, bytes(spoiled)), "not finite: \"1.weight\"");
  CHECK(std::ranges::equal(copy.packed(), Wide{}.packed()));
  load_safetensors(copy, folder / "wide");
  CHECK(std::ranges::equal(copy.packed(), model.packed()));
}

TEST_CASE("a saved file does not load into another network") {
  const Folder folder;
  using Other = Seq<Standardize<4>, Linear<4, 6>, Tanh, Linear<6, 3>>;
  save_safetensors(Model<Seq<Named<"actor", Other>, ReLU>>{}, folder / "whole");
  save_safetensors(Model<Other>{}, folder / "other");
  Model<Mlp> model{Seed{1}};
  CHECK_ERROR(
      load_safetensors(model, folder / "other"),
      "different network\n  the file:  Seq<Standardize<4>, Linear<4, 6>, Tanh, Linear<6, 3>>\n"
      "  the model: Seq<Standardize<4>, Linear<4, 6>, ReLU, Linear<6, 3>>");
  CHECK_ERROR(load_safetensors(model, folder / "whole", {.prefix = "actor."}), "different network");
  CHECK(std::ranges::equal(model.packed(), Model<Mlp>{Seed{1}}.packed()));

  Model<Other> part{Seed{1}};
  load_safetensors(part, folder / "whole", {.prefix = "actor."});
  load_safetensors(model, folder / "other", {.ignore = {"typenet.network"}});
  CHECK(std::ranges::equal(model.packed(), part.packed()));
}

TEST_CASE("a probe finds the wrong activation in a file from PyTorch") {
  const fs::path path = exported("policy.safetensors");
  Model<Seq<Linear<8, 64>, ReLU, Linear<64, 2>>> wrong;
  const auto before = wrong;
  CHECK_ERROR(load_safetensors(wrong, path), "fails the file's probe");
  CHECK(std::ranges::equal(wrong.packed(), before.packed()));
  CHECK_ERROR(
      load_safetensors(wrong, bytes(replaced(contents(path), "probe_output", "probe_result"))),
      "32 inputs and 0 outputs");
  load_safetensors(wrong, path, {.ignore = {"typenet.probe_*"}});
  CHECK(values(wrong.get<"2.bias">()) == read_tensor<double>(path, "2.bias"));
}

TEST_CASE("a BFloat16 model loads what rounding gives, and passes a probe made in float") {
  const Folder folder;
  using Net = Seq<Linear<8, 64>, Tanh, Linear<64, 2>>;
  Model<Net> exact;
  Model<Net, BFloat16> halved;
  load_safetensors(exact, exported("policy.safetensors"));
  load_safetensors(halved, exported("policy.safetensors"));
  const Model<Net, BFloat16> rounded{exact};
  CHECK(values(halved.get<"0.weight">(), halved.get<"2.weight">()) ==
        values(rounded.get<"0.weight">(), rounded.get<"2.weight">()));
  save_safetensors(halved, folder / "saved");
  CHECK(read_tensor<double>(folder / "saved", "0.weight") == values(rounded.get<"0.weight">()));
}

TEST_CASE("a scaling layer is set by loading, unless it was saved unset") {
  const Folder folder;
  Model<Mlp> model;
  const auto is_unset = [&] { return Model<Mlp>::tensors[0].is_unset(model.packed().data()); };
  save_safetensors(model, folder / "unset");
  load_safetensors(model, exported("mlp_float32.safetensors"));
  CHECK(!is_unset());
  load_safetensors(model, folder / "unset");
  CHECK(is_unset());
}

TEST_CASE("read_tensor converts, but loses nothing silently") {
  const fs::path path = exported("everything.safetensors");
  CHECK_ERROR(read_tensor<float>(path, "nothing"), "no tensor named \"nothing\"");
  CHECK_ERROR(read_tensor<int>(path, "first.bias"), "is F32, which does not convert");
  CHECK_ERROR(read_tensor<std::int16_t>(path, "3.num_batches_tracked"), "holds 16777217");

  using namespace std::string_literals;
  const auto halves =
      safetensors_bytes(R"({"h":{"dtype":"F16","shape":[5],"data_offsets":[0,10]}})",
                        "\x00\x3c\x01\x80\xff\x7b\x00\x04\x00\xfc"s);
  CHECK(read_tensor<double>(bytes(halves), "h") ==
        Values{1, -0x1p-24, 65504, 0x1p-14, -std::numeric_limits<double>::infinity()});
}
