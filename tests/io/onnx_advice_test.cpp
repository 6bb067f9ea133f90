// What an error about an ONNX file advises.
#include <cstddef>
#include <string>
#include <utility>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/onnx_file.hpp"

TEST_CASE("an error lists the graph's outputs, and says which of them load") {
  const auto policy = OnnxGraph{}
                          .constant("limit", {}, {3})
                          .node("mean", "Tanh", {"x"})
                          .node("noise", "RandomNormalLike", {"mean"})
                          .node("sampled", "Add", {"mean", "noise"})
                          .output("sampled")
                          .node("deterministic", "Min", {"mean", "limit"});
  const std::string fault =
      "RandomNormalLike (node \"noise\") cannot be expressed: typenet has no such layer";
  CHECK(type_of(policy) ==
        "the bytes given: the graph has several outputs; pass {.output = \"deterministic\"}\n"
        "The output \"sampled\" does not load: " +
            fault);
  CHECK(type_of(policy, {.output = "sampled"}) ==
        "the bytes given: " + fault +
            "\nTo load an output of the graph, pass {.output = \"deterministic\"}");
}

TEST_CASE("an output is advised only after it has been tried") {
  // Each node of "centred" is known, but together they are no layer.
  const auto graph = OnnxGraph{}
                         .node("m", "ReduceMean", {"x"}, {{"axes", 1}})
                         .node("centred", "Sub", {"x", "m"})
                         .output("centred")
                         .node("y", "Tanh", {"x"});
  CHECK_THAT(type_of(graph), contains("several outputs; pass {.output = \"y\"}\n"
                                      "The output \"centred\" does not load"));
}

TEST_CASE("outputs that share large weights all load, and a long list of them is cut short") {
  auto graph = OnnxGraph{{0, 512}}
                   .constant("w", {512, 512}, wave(std::size_t{512} * 512))
                   .node("trunk", "MatMul", {"x", "w"});
  for (char head = 'a'; head <= 't'; ++head) graph.node({head}, "Tanh", {"trunk"}).output({head});
  CHECK_THAT(type_of(graph), contains("{.output = \"p\"}\nThe last 4 outputs were not tried"));
}

TEST_CASE("an inner value is offered as one, with what follows it") {
  const auto graph = OnnxGraph{}
                         .node("h", "Tanh", {"x"})
                         .node("unused", "Exp", {"h"})
                         .node("s", "Hardmax", {"h"})
                         .node("y", "Relu", {"s"});
  CHECK_THAT(type_of(graph),
             contains("The inner value \"h\" loads, but it is not the result: \"y\" comes from it "
                      "through Hardmax, Relu. If you will do that part yourself, pass "
                      "{.output = \"h\"}"));
}

TEST_CASE("an inner value in which the input has cancelled is not offered") {
  for (const auto& [operation, other] : {std::pair{"Sub", "h"}, {"Div", "h"}, {"Mul", "zero"}}) {
    const auto graph = OnnxGraph{}
                           .constant("zero", {}, {0})
                           .node("h", "Tanh", {"x"})
                           .node("cancelled", operation, {"h", other})
                           .node("constant", "Exp", {"cancelled"})
                           .node("y", "ReduceSum", {"constant"});
    CHECK_THAT(type_of(graph), contains("pass {.output = \"h\"}"));
  }
}
