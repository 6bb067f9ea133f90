#include <algorithm>
#include <limits>
#include <string>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"

using namespace typenet;
using networks::Everything, networks::Mlp;

TEST_CASE("one type loads from every exporter, and agrees with ONNX Runtime") {
  for (const char* name :
       {"torchscript_9.onnx", "torchscript_13.onnx", "torchscript_20.onnx", "dynamo_18.onnx",
        "dynamo_23.onnx", "keras_rows.onnx", "keras_one_row.onnx"}) {
    Model<Everything> model;
    load_onnx(model, exported(name));
    check_results(model, name);
  }
}

TEST_CASE("onnx_type names each layer, however it is spelled") {
  for (const char* name :
       {"torchscript_9.onnx", "torchscript_20.onnx", "dynamo_18.onnx", "dynamo_23.onnx"}) {
    CHECK(
        onnx_type(exported(name)) ==
        "Seq<Standardize<5>, Standardize<5>, Linear<5, 7>, GELU, BatchNorm<7>, Linear<7, 7, "
        "NoBias>, GELUTanh, "
        "LayerNorm<7, 0.001>, LeakyReLU<0.2>, Residual<Linear<7, 7>, ELU<0.5>>, Residual<Linear<7, "
        "7>, Step>, RMSNorm<7, 1e-6>, "
        "Gated<Seq<Linear<7, 40, NoBias>, SiLU>, Linear<7, 40, NoBias>>, Linear<40, 6, NoBias>, "
        "Residual<Softmax>, "
        "Gated<Softplus, Seq<Linear<6, 6>, Sigmoid>>, Activation<dsl::x * tanh(softplus(dsl::x))>, "
        "Residual<Linear<6, 6>, Clamp<-0.5, 0.25>>, Residual<Linear<6, 6>, ReLU, Tanh>, Slice<1, "
        "5>, LogSoftmax, Rescale<4>>");
  }
}

TEST_CASE("scikit-learn's regressors load, whichever their scaler") {
  for (const char* name : {"sklearn_standard.onnx", "sklearn_minmax.onnx", "sklearn_double.onnx"}) {
    Model<Mlp> model;
    load_onnx(model, bytes(contents(exported(name))));
    check_results(model, name);
    CHECK(!Model<Mlp>::tensors[0].is_unset(model.packed().data()));
  }
}

TEST_CASE("scikit-learn's classifiers load up to their probabilities") {
  CHECK_ERROR(onnx_type(exported("sklearn_binary.onnx")),
              "ArgMax (node \"ArgMax\") cannot be expressed");
  CHECK_ERROR(onnx_type(exported("sklearn_binary.onnx")), "pass {.output = \"probabilities\"}");
  Model<Seq<MinMax<4>, Linear<4, 6>, ReLU, Linear<6, 1>, Sigmoid, Linear<1, 2>>> binary;
  load_onnx(binary, exported("sklearn_binary.onnx"), {.output = "probabilities"});
  check_results(binary, "sklearn_binary.onnx");
  Model<Seq<Mlp, Softmax>> classes;
  load_onnx(classes, exported("sklearn_classes.onnx"), {.output = "probabilities"});
  check_results(classes, "sklearn_classes.onnx");
}

TEST_CASE("of several outputs one must be chosen") {
  const fs::path path = exported("actor_critic.onnx");
  Model<Mlp> model;
  CHECK_ERROR(load_onnx(model, path), "several outputs; pass one of {.output = \"mean\"}, ");
  CHECK_ERROR(load_onnx(model, path, {.output = "action"}), "no value named \"action\"");
  load_onnx(model, path, {.output = "mean"});
  check_results(model, "actor_critic.onnx");
}

TEST_CASE("an operation that cannot be expressed is named, with where to stop") {
  const fs::path path = exported("cumsum.onnx");
  CHECK_ERROR(onnx_type(path), "CumSum (node \"/2/CumSum\") cannot be expressed");
  CHECK_ERROR(onnx_type(path), "pass {.output = \"/1/Tanh_output_0\"}");
  CHECK(onnx_type(path, {.output = "/1/Tanh_output_0"}) == "Seq<Linear<4, 4>, Tanh>");
}

TEST_CASE("a type that differs is told the first difference, and the type that fits") {
  Model<Mlp> model;
  CHECK(error_of([&] { load_onnx(model, exported("policy.onnx")); }) ==
        exported("policy.onnx").string() +
            ": the file has Linear<8, 64> where the type has Standardize<4> (layer 0)\n"
            "The type that fits is Seq<Linear<8, 64>, Tanh, Linear<64, 2>>");
  CHECK_ERROR(load_onnx(model, exported("sklearn_classes.onnx"), {.output = "probabilities"}),
              "the file has Softmax where the type has nothing more");
  CHECK_ERROR(load_onnx(model, exported("mlp.onnx"), {.output = "/2/Relu_output_0"}),
              "nothing more where the type has Linear<6, 3> (layer 3)");
  CHECK(std::ranges::equal(model.packed(), Model<Mlp>{}.packed()));
}

TEST_CASE("every setting of the type is checked") {
  using namespace detail::io;
  const Network file = read_network(exported("torchscript_9.onnx"), "");
  const auto error_with = [&](const char* right, const char* wrong) {
    return error_of([&] {
      match_network(file, parse_layers(replaced(describe<Everything>(), right, wrong)), 5, float32);
    });
  };
  CHECK_THAT(error_with("GELUTanh", "GELU"),
             contains("has GELUTanh where the type has GELU (layer 5)"));
  CHECK_THAT(error_with("<0.2>", "<0.2001>"), contains("LeakyReLU<0.2> where"));
  CHECK_THAT(error_with("ELU<0.5>", "ELU<1>"),
             contains("ELU<0.5> where the type has ELU<1> (layer 9.1)"));
  CHECK_THAT(error_with("0.25>", "0.2501>"), contains("Clamp<-0.5, 0.25> where"));
  CHECK_THAT(error_with("<7, 0.001>", "<7>"), contains("LayerNorm<7, 0.001> where"));
  CHECK_THAT(error_with("RMSNorm<7, 1e-6>", "RMSNorm<7, 1e-5>"),
             contains("RMSNorm<7, 1e-6> where"));
  CHECK_THAT(error_with("BatchNorm<7>", "BatchNorm<7, 0.001>"), contains("BatchNorm<7> where"));
  CHECK_THAT(error_with("<5, 7>", "<5, 7, NoBias>"), contains("Linear<5, 7> where"));
  CHECK_THAT(error_with("Slice<1, 5>", "Slice<0, 4>"), contains("Slice<1, 5> where"));
  CHECK_THAT(error_with("Gated<Softplus", "Gated<ReLU"), contains("Softplus where"));
  CHECK_THAT(error_with("tanh(", "erf("),
             contains("Activation<dsl::x * tanh(softplus(dsl::x))> where"));
  CHECK_THAT(error_with("LogSoftmax", "Softmax"), contains("LogSoftmax where"));
}

TEST_CASE("a saved ONNX file loads back, and an unset layer stays unset") {
  const Folder folder;
  Model<Everything> model;
  Model<Everything> copy;
  save_onnx(model, folder / "unset.onnx");
  load_safetensors(model, exported("everything.safetensors"));
  save_onnx(model, folder / "saved.onnx");
  load_onnx(copy, folder / "saved.onnx");
  check_results(copy, "everything.safetensors");
  load_onnx(copy, folder / "unset.onnx");
  CHECK(std::ranges::equal(copy.packed(), Model<Everything>{}.packed()));

  model.rewrite([](float* packed) { *packed = std::numeric_limits<float>::quiet_NaN(); });
  CHECK_ERROR(save_onnx(model, folder / "saved.onnx"), "not finite: \"0.0.mean\"");
}

TEST_CASE("external data is read only from the model's own folder") {
  const Folder folder;
  const std::string graph = contents(exported("policy.onnx"));
  const std::string data = contents(exported("policy.onnx.data"));
  fs::create_directory(folder / "in");
  folder.write("outside.data1", data);
  CHECK_ERROR(onnx_type(bytes(graph)), "load it by its path");
  CHECK_ERROR(onnx_type(folder.write("in/a.onnx", graph)), "\"policy.onnx.data\": cannot be read");
  CHECK_ERROR(
      onnx_type(folder.write("in/b.onnx", replaced(graph, "policy.onnx.data", "../outside.data1"))),
      "outside the model's folder");
  CHECK_ERROR(
      onnx_type(folder.write("in/c.onnx", replaced(graph, "policy.onnx.data", "/olicy.onnx.data"))),
      "outside the model's folder");
  fs::create_symlink("../outside.data1", folder / "in/policy.onnx.data");
  CHECK_ERROR(onnx_type(folder / "in/a.onnx"), "outside the model's folder");

  // A download cache keeps both files elsewhere, and links to them.
  fs::create_symlink(folder.write("blob", graph), folder / "in/linked.onnx");
  CHECK(onnx_type(folder / "in/linked.onnx") == "Seq<Linear<8, 64>, Tanh, Linear<64, 2>>");
  folder.write("outside.data1", data.substr(1));
  CHECK_ERROR(onnx_type(folder / "in/linked.onnx"), "cut short");
}
