// Files of networks with branches, and the loading of part of a model.

#include <string>

#include <typenet/io/onnx.hpp>
#include <typenet/io/safetensors.hpp>

#include "graph/branched.hpp"
#include "io/files.hpp"

using namespace typenet;

TEST_CASE("branches and shapes are described as their source") {
  CHECK(describe<branched::Net>() ==
        "Seq<Inputs<Port<\"state\", 3>, Port<\"action\", 2>>, Concat<Seq<From<\"state\">, "
        "Linear<3, 24>, Reshape<4, 6>, BatchNorm<4>, PReLU<4>, Dropout<0.25>, Sum<Identity, "
        "Parameter<6>>, Permute<1, 0>, Frozen<Linear<4, 4>>, ConcatAlong<0, Slice<1, 3, 0>, "
        "ReduceMax<0>, ReduceMean<0>, ReduceL2<0>>, Combine<(dsl::in<0> * sigmoid(dsl::in<1>)), "
        "Identity, ReduceSum<-1>>, Flatten>, Seq<From<\"action\">, PReLU<1>>, ArgMax<-1>>, "
        "Keep<\"hidden\">, Named<\"mean\", Linear<23, 2>>, Keep<\"mean\">, From<\"hidden\">, "
        "Named<\"value\", Linear<23, 1>>, Keep<\"value\">, Outputs<\"mean\", \"value\">>");
  const std::string text = describe<branched::Net>();
  CHECK(detail::io::parse_description(text).text() == text);
}

TEST_CASE("a network with branches is saved and loaded, frozen or not") {
  const Folder folder;
  const Model<branched::Net> saved{Seed{1}};
  save_safetensors(saved, folder / "net");
  Model<Frozen<branched::Net>> loaded;
  load_safetensors(loaded, folder / "net");
  CHECK(values(loaded.packed()) == values(saved.packed()));
  CHECK(read_tensor<float>(folder / "net", "1.0.6.1.value").size() == 6);
  CHECK_ERROR(save_onnx(saved, folder / "net.onnx"), "has no form in ONNX");
}

TEST_CASE("a file is refused by a network that is wired or shaped in another way") {
  const Folder folder;
  using Square = Linear<2, 2>;
  save_safetensors(Model<Seq<Input<2, 2>, Sum<Square, Identity>>>{}, folder / "net");
  Model<Seq<Input<2, 2>, Sum<Square, Permute<1, 0>>>> other_branch;
  CHECK_ERROR(load_safetensors(other_branch, folder / "net"), "a different network");
  Model<Seq<Input<2>, Sum<Square, Identity>>> other_shape;
  CHECK_ERROR(load_safetensors(other_shape, folder / "net"), "a different network");
}

TEST_CASE("an image that is flattened at once goes to and from ONNX as a flat row") {
  const Folder folder;
  const Model<Seq<Input<2, 2>, Flatten, Frozen<Linear<4, 1>>>> saved{Seed{1}};
  save_onnx(saved, folder / "net.onnx");
  CHECK(onnx_type(folder / "net.onnx") == "Seq<Linear<4, 1>>");

  save_onnx(Model<Linear<4, 4>>{}, folder / "flat.onnx");
  Model<Seq<Input<2, 4>, Linear<4, 4>>> by_position;
  CHECK_ERROR(load_onnx(by_position, folder / "flat.onnx"), "where the type has Input<2, 4>");
}

TEST_CASE("keep leaves a new head as it is, and still checks the trunk") {
  const Folder folder;
  const Model<Seq<Linear<3, 4>, Tanh, Linear<4, 5>, Softmax>> saved{Seed{1}};
  save_safetensors(saved, folder / "net");

  Model<Seq<Frozen<Linear<3, 4>>, Tanh, Linear<4, 2>>> tuned;
  const Values head = values(tuned.get<"2.weight">(), tuned.get<"2.bias">());
  CHECK_ERROR(load_safetensors(tuned, folder / "net"), "misshapen");
  CHECK_ERROR(load_safetensors(tuned, folder / "net", {.keep = {"2.*", "head.*"}}),
              ".keep = \"head.*\" matches no tensor of the model");
  load_safetensors(tuned, folder / "net", {.keep = {"2.*"}});
  CHECK(values(tuned.get<"0.weight">()) == values(saved.get<"0.weight">()));
  CHECK(values(tuned.get<"2.weight">(), tuned.get<"2.bias">()) == head);

  Model<Seq<Linear<3, 4>, ReLU, Linear<4, 2>>> other_activation;
  CHECK_ERROR(load_safetensors(other_activation, folder / "net", {.keep = {"2.*"}}),
              "a different network");

  Model<Seq<Linear<3, 4>, Tanh, Named<"head", Linear<4, 2>>>> renamed;
  CHECK_ERROR(load_safetensors(renamed, folder / "net", {.keep = {"head.*"}}), "unexpected");
  load_safetensors(renamed, folder / "net", {.ignore = {"2.*"}, .keep = {"head.*"}});
  CHECK(values(renamed.get<"0.bias">()) == values(saved.get<"0.bias">()));
}

TEST_CASE("keep reaches into the branches of a join, and a Keep that nothing reads may be added") {
  const Folder folder;
  const Model<Seq<Linear<3, 4>, Tanh, Concat<Linear<4, 2>, Seq<Linear<4, 1>, Tanh>>>> saved{
      Seed{1}};
  save_safetensors(saved, folder / "net");

  Model<
      Seq<Linear<3, 4>, Seq<Tanh, Keep<"features">>, Concat<Linear<4, 7>, Seq<Linear<4, 1>, Tanh>>>>
      tuned;
  load_safetensors(tuned, folder / "net", {.keep = {"2.0.*"}});
  CHECK(tuned({1, 2, 3})[7] == Approx(saved({1, 2, 3})[2]));

  Model<Seq<Linear<3, 4>, Tanh, Concat<Linear<4, 7>, Seq<Linear<4, 1>, ReLU>>>> other_activation;
  CHECK_ERROR(load_safetensors(other_activation, folder / "net", {.keep = {"2.0.*"}}),
              "a different network");
}
