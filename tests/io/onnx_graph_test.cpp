// Graphs that no exporter here writes: unusual, wrong or hostile.
#include <cstddef>
#include <limits>
#include <string>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"
#include "io/onnx_file.hpp"

using namespace typenet;

namespace {

OnnxGraph with_matrix(const OnnxGraph::Sizes& shape = {0, 4}) {
  return OnnxGraph{shape}.constant("w", {4, 4}, wave(16));
}

std::string numbered(int index) { return index == 0 ? "x" : std::to_string(index); }

}  // namespace

TEST_CASE("a row is whatever the first layer takes") {
  const std::string linear = "Seq<Linear<4, 4, NoBias>>";
  for (const OnnxGraph::Sizes& shape : {OnnxGraph::Sizes{4}, {0, 0}, {3, 4}, {0, 0, 4}}) {
    CHECK(type_of(with_matrix(shape).node("y", "MatMul", {"x", "w"})) == linear);
  }
  CHECK(type_of(
            with_matrix({0, 1, 2, 2}).node("f", "Flatten", {"x"}).node("y", "Gemm", {"f", "w"})) ==
        linear);
  CHECK(type_of(OnnxGraph{}.node("y", "Relu", {"x"})) == "Seq<Input<4>, ReLU>");
}

TEST_CASE("an input that only passes through is ignored, and no other") {
  auto graph =
      OnnxGraph{}.input("state", {0, 4}).node("next", "Identity", {"state"}).output("next");
  CHECK(type_of(OnnxGraph{graph}.node("y", "Tanh", {"x"})) == "Seq<Input<4>, Tanh>");
  CHECK_THAT(type_of(graph.node("y", "Add", {"x", "state"})),
             contains("joins the input \"x\" and the input \"state\""));
}

TEST_CASE("what mixes rows or reorders features is refused") {
  const auto refused = contains("cannot be expressed");
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Softmax", {"x"}, {{"axis", 0}})), refused);
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "ReduceMean", {"x"}, {{"axes", 0}})), refused);
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "ReduceMean", {"x"}, {{"axes", 1}})), refused);
  CHECK_THAT(type_of(OnnxGraph{{2, 2}}
                         .constant("g", {2, 1}, {1, 2})
                         .node("y", "LayerNormalization", {"x", "g"})),
             refused);
  CHECK_THAT(type_of(OnnxGraph{{0, 1}}
                         .node("m", "ReduceMean", {"x"}, {{"axes", 1}})
                         .node("y", "Sub", {"x", "m"})),
             refused);
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Transpose", {"x"})), refused);
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Cast", {"x"}, {{"to", 7}})), refused);
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Concat", {"x", "x"}, {{"axis", 1}})), refused);
  CHECK_THAT(
      type_of(OnnxGraph{}.node("y", "Slice", {"x"}, {{"starts", 0}, {"ends", 1}, {"axes", 0}})),
      refused);
  CHECK_THAT(
      type_of(
          OnnxGraph{}.constant("i", {2}, {2, 0}).node("y", "Gather", {"x", "i"}, {{"axis", 1}})),
      refused);
  CHECK_THAT(type_of(with_matrix({4, 4}).node("y", "Gemm", {"x", "w"}, {{"transA", 1}})), refused);
  CHECK_THAT(type_of(with_matrix({4, 4}).node("y", "MatMul", {"w", "x"})), refused);
  CHECK_THAT(
      type_of(with_matrix({4, 4}).node("h", "MatMul", {"x", "w"}).node("y", "Add", {"h", "w"})),
      refused);
  CHECK_THAT(type_of(with_matrix({0, 2, 4})
                         .node("h", "MatMul", {"x", "w"})
                         .node("f", "Flatten", {"h"})
                         .node("y", "Softmax", {"f"})),
             refused);
  CHECK_THAT(type_of(OnnxGraph{}
                         .node("s", "Shape", {"x"}, {{"end", 1}})
                         .node("n", "Cast", {"s"}, {{"to", 1}})
                         .node("y", "Div", {"x", "n"})),
             contains("number of rows"));
}

TEST_CASE("a function that is nearly a built-in one is not taken for it") {
  auto silu = OnnxGraph{}
                  .constant("c", {}, {1.0001F})
                  .node("a", "Mul", {"x", "c"})
                  .node("s", "Sigmoid", {"a"});
  CHECK(type_of(silu.node("y", "Mul", {"x", "s"})) ==
        "Seq<Input<4>, Activation<dsl::x * sigmoid(dsl::x * 1.0001)>>");
  auto capped =
      OnnxGraph{}.constant("c", {}, {1e20F}).node("r", "Relu", {"x"}).node("y", "Min", {"r", "c"});
  CHECK(type_of(capped) == "Seq<Input<4>, Clamp<0, 1e+20>>");
  auto step = OnnxGraph{}.constant("c", {}, {0}).node("y", "Greater", {"x", "c"});
  CHECK(type_of(step) == "Seq<Input<4>, Activation<(dsl::x > 0)>>");
  auto l2 = OnnxGraph{}
                .node("a", "Abs", {"x"})
                .node("m", "ReduceMean", {"a"}, {{"axes", 1}})
                .node("y", "Div", {"x", "m"});
  CHECK_THAT(type_of(l2), contains("cannot be expressed"));
}

TEST_CASE("Gemm's factors are folded in, and its weights must be finite") {
  const auto file = [](float weight) {
    return OnnxGraph{{1, 1}}
        .constant("w", {1, 1}, {weight})
        .constant("b", {}, {5})
        .node("y", "Gemm", {"x", "w", "b"}, {{"alpha", 2}, {"beta", 3}})
        .str();
  };
  Model<Linear<1, 1>> model;
  load_onnx(model, bytes(file(7)));
  CHECK_ERROR(load_onnx(model, bytes(file(std::numeric_limits<float>::quiet_NaN()))),
              "not finite: \"weight\"");
  CHECK(model({10})[0] == 2 * 7 * 10 + 3 * 5);
}

TEST_CASE("a scaling is not turned into one that would lose its precision") {
  const auto file = OnnxGraph{{1, 1}}
                        .constant("m", {1}, {1e6})
                        .constant("s", {1}, {0.3F})
                        .node("c", "Sub", {"x", "m"})
                        .node("y", "Div", {"c", "s"})
                        .str();
  Model<Rescale<1>> rescale;
  Model<MinMax<1>> minmax;
  CHECK_ERROR(load_onnx(rescale, bytes(file)), "cannot hold exactly");
  CHECK_ERROR(load_onnx(minmax, bytes(file)), "cannot hold exactly");

  // A mean of 1e6 - 0.01 is no float.
  const auto shifted = OnnxGraph{{1, 1}}
                           .constant("m", {1}, {1e6})
                           .constant("b", {1}, {0.01F})
                           .node("c", "Sub", {"x", "m"})
                           .node("y", "Add", {"c", "b"})
                           .str();
  Model<Standardize<1>> standardize;
  CHECK_ERROR(load_onnx(standardize, bytes(shifted)), "cannot hold exactly");
}

TEST_CASE("an ONNX file that is cut anywhere, or of another kind, is refused") {
  const std::string whole = contents(exported("mlp.onnx"));
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(onnx_type(bytes(whole).first(size)), Error);
  CHECK_ERROR(onnx_type(exported("mlp_float32.safetensors")), "load it with load_safetensors");
  CHECK_ERROR(onnx_type(exported("mlp.pt")), "torch.onnx.export");
}

TEST_CASE("a small ONNX file cannot ask for much") {
  const std::int64_t huge = std::int64_t{1} << 40;
  CHECK_THAT(type_of(OnnxGraph{}.constant("w", {4, huge}, {1}).node("y", "MatMul", {"x", "w"})),
             contains("1 values for the shape"));
  CHECK_THAT(type_of(OnnxGraph{}.constant("w", {huge, huge}, {1}).node("y", "MatMul", {"x", "w"})),
             contains("too large"));
  CHECK_THAT(type_of(OnnxGraph{}
                         .constant("s", {1}, {1e12F})
                         .node("c", "ConstantOfShape", {"s"})
                         .node("y", "Add", {"x", "c"})),
             contains("out of proportion"));
  CHECK(type_of(OnnxGraph{{1, huge}}.constant("c", {}, {2}).node("y", "Mul", {"x", "c"})) ==
        "Seq<Rescale<1099511627776>>");
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Relu", {"y"})), contains("no value named \"y\""));

  OnnxGraph nested;
  OnnxGraph doubling;
  OnnxGraph long_chain;
  for (int i = 1; i <= 10'001; ++i) long_chain.node(numbered(i), "Relu", {numbered(i - 1)});
  for (int i = 1; i <= 100; ++i) nested.node(numbered(i), "Softmax", {numbered(i - 1)});
  for (int i = 1; i < 100; ++i)
    nested.node(numbered(100 + i), "Add", {numbered(100 + i - 1), numbered(100 - i)});
  doubling.node("1", "Softmax", {"x"});
  for (int i = 2; i <= 30; ++i)
    doubling.node(numbered(i), "Mul", {numbered(i - 1), numbered(i - 2)});
  CHECK_THAT(type_of(long_chain), contains("more than 10000 nodes"));
  CHECK_THAT(type_of(nested), contains("nested more than"));
  CHECK_THAT(type_of(doubling), contains("out of proportion"));
}
