// Which functions in an ONNX file are taken for which, and which are kept apart.
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/onnx_file.hpp"

using namespace typenet;

namespace {

// A file for these layers, in which each operation of an expression is a node.
std::string file_with(const std::string& layers,
                      const detail::io::Element& element = detail::io::float32) {
  const detail::io::Tensors no_tensors;
  return detail::io::OnnxWriter{no_tensors, element}.write(
      detail::io::parse_layers("Seq<" + layers + ">"), 4, 4);
}

std::string activation(const std::string& expression) { return "Activation<(" + expression + ")>"; }

// The layers that are printed for a file of one expression, or the message of the Error.
std::string layers_for(const std::string& expression) {
  try {
    std::string type = onnx_type(bytes(file_with(activation(expression))));
    type.pop_back();
    return type.substr(type.starts_with("Seq<Input<4>, ") ? 14 : 4);
  } catch (const Error& error) {
    return error.what();
  }
}

bool loads_into(const std::string& expression, const std::string& layers,
                const detail::io::Element& element = detail::io::float32) {
  using namespace detail::io;
  const Network file = read_network(bytes(file_with(activation(expression), element)), "");
  try {
    match_network(file, detail::io::parse_layers("Seq<" + layers + ">"), 4, element);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool interchangeable(const std::string& a, const std::string& b) {
  const bool forward = loads_into(a, activation(b));
  CHECK(loads_into(b, activation(a)) == forward);
  return forward;
}

}  // namespace

TEST_CASE("a guard or a mask is kept") {
  const auto guarded = OnnxGraph{{0, 3}}
                           .constant("c", {}, {1e-6F})
                           .node("g", "Clip", {"x", "c"})
                           .node("y", "Log", {"g"});
  CHECK(type_of(guarded) ==
        "Seq<Input<3>, Activation<max(dsl::x, 1e-6)>, Activation<log(dsl::x)>>");
  Model<Seq<Input<3>, Activation<log(max(dsl::x, 1e-6))>>> logarithm;
  load_onnx(logarithm, bytes(guarded.str()));
  CHECK_THAT(values(logarithm({1, 0, 2})), Near({0, -13.8155, 0.6931}, 1e-4));

  CHECK(layers_for("where(x == -999, 0, x)") == "Activation<where(dsl::x == -999, 0, dsl::x)>");
  CHECK_THAT(layers_for("x / max(sqrt(mean(square(x))), 1e-8)"), contains("cannot be expressed"));
}

TEST_CASE("the usual spellings of an activation get its name") {
  CHECK(layers_for("where(x <= 0, 0, x)") == "ReLU");
  CHECK(layers_for("where(x > 0, x, x * 0.2)") == "LeakyReLU<0.2>");
  CHECK(layers_for("max(0.2 * x, x)") == "LeakyReLU<0.2>");
  CHECK(layers_for("max(x, 0) + min(x, 0) * 3") == "LeakyReLU<3>");
  CHECK(layers_for("where(x >= 0, x, exp(x) - 1)") == "ELU<1>");
  CHECK(layers_for("max(min(x, 6), -1)") == "Clamp<-1, 6>");
  CHECK(layers_for("x / (1 + exp(-x))") == "SiLU");
  CHECK(layers_for("where(x > 20, x, softplus(x))") == "Softplus");
  CHECK(layers_for("x * (1 - erf(-x / 1.4142135)) / 2") == "GELU");
  CHECK(layers_for("0.5 * x * (1 + tanh(x * 0.7978845608 * (1 + 0.044715 * x * x)))") ==
        "GELUTanh");
}

TEST_CASE("every listed spelling has the values of the activation that it names") {
  using namespace detail::io;
  const auto value = [](std::string_view formula, double x) {
    return parse_formula(formula, std::vector{constant(x), constant(0.25)}).values.at(0);
  };
  for (const Spelling& spelling : other_spellings) {
    const auto* known = find_row(known_activations, &KnownActivation::name, spelling.name);
    for (const double x : {-HUGE_VAL, -30.0, -1.5, 0.0, 0.7, 30.0, HUGE_VAL, std::nan("")}) {
      if (x == HUGE_VAL && spelling.formula.starts_with("(x > 0) *")) continue;  // Keras's ELU
      const double expected = value(known->formula, x);
      const double got = value(spelling.formula, x);
      CAPTURE(spelling.formula, x, expected, got);
      CHECK((got == expected || std::abs(got - expected) < 1e-14 ||
             (std::isnan(got) && std::isnan(expected))));
    }
  }
}

TEST_CASE("a type may write the file's function in another way") {
  CHECK(interchangeable("x * sigmoid(x)", "sigmoid(x) * x"));
  CHECK(interchangeable("sin(x) + cos(x) + x", "x + cos(x) + sin(x)"));
  CHECK(interchangeable("tanh(x) / 3", "0.33333334 * tanh(x)"));
  CHECK(interchangeable("square(x) * x", "x * x * x"));
  CHECK(interchangeable("where(x > 1, sin(x), x)", "where((1 < x) == 0, x, sin(x))"));
  CHECK(
      interchangeable("x * min(max(x * 0.16666667 + 0.5, 0), 1)", "x * min(max(x + 3, 0), 6) / 6"));
  CHECK(loads_into("x * sigmoid(x)", "Gated<Identity, Sigmoid>"));
  CHECK(loads_into("min(max(x, 0), 6)", "ReLU, Activation<min(dsl::x, 6)>"));
  CHECK(loads_into("log(min(max(x, 1), 6))", "Clamp<1, 6>, Activation<log(dsl::x)>"));
  CHECK(loads_into("1 / (1 + exp(-x))", "Sigmoid"));
}

TEST_CASE("a scaling that changes nothing is left for the type's scaling layer, if it has one") {
  const std::string unit = "(max(x, 0) - 0) / 1";
  CHECK(loads_into(unit, "ReLU, Standardize<4>"));
  CHECK(loads_into(unit, "ReLU"));
  CHECK(loads_into("max(" + unit + ", 0) * 2", "ReLU, Standardize<4>, ReLU, Rescale<4>"));
}

TEST_CASE("functions that differ at one input are kept apart") {
  CHECK(!interchangeable("x >= 1", "x > 1"));
  CHECK(!interchangeable("x > 1", "x > 1.0000001"));
  CHECK(!interchangeable("x / 10 > 0.3", "x * 0.1 > 0.3"));
  CHECK(!interchangeable("max(x, 1e-30)", "max(x, 0)"));
  CHECK(!interchangeable("log(1.0000001 - tanh(x))", "log(1 - tanh(x))"));
  CHECK(!interchangeable("log(1 - 0.99999994 * tanh(x))", "log(1 - tanh(x))"));
  CHECK(!interchangeable("log(1 - tanh(x) / 1.0000001)", "log(1 - tanh(x))"));
  CHECK(!interchangeable("log(1 - sin(x) + 1e-8)", "log(1e-8 - sin(x) + 1)"));
  CHECK(!interchangeable("where(x > 5, x, softplus(x))", "softplus(x)"));
  CHECK(!interchangeable("max(min(x, 0), 1)", "min(max(x, 1), 0)"));
  // These differ only at NaN or at an infinity.
  CHECK(!interchangeable("where(x > 0, x, 0)", "max(x, 0)"));
  CHECK(!interchangeable("(x < 1) == 0", "x >= 1"));
  CHECK(!interchangeable("x * (x > 0)", "max(x, 0)"));
  CHECK(!interchangeable("tanh(x) + (x - x)", "tanh(x)"));
  CHECK(!interchangeable("tanh(x) + 0 * x", "tanh(x)"));
  CHECK(!interchangeable("min(x, 3.4028235e+38)", "x"));
  CHECK(!loads_into("max(x, 0)", "LeakyReLU<0>"));
}

TEST_CASE("a double graph keeps the digits of its constants") {
  const auto graph =
      OnnxGraph{{0, 4}, OnnxGraph::float64}.double_constant("c", 0.1F).node("y", "Min", {"x", "c"});
  CHECK(type_of(graph) == "Seq<Input<4>, Activation<min(dsl::x, 0.10000000149011612)>>");
  CHECK(!loads_into("min(x, 0.999999999999)", activation("min(x, 1)"), detail::io::float64));
  CHECK(loads_into("min(x, 0.999999999999)", activation("min(x, 1)"), detail::io::float32));
}

TEST_CASE("a norm is found in its usual spellings, and in no other") {
  const std::string centred = "(x - mean(x))";
  const std::string root = "sqrt(mean(square" + centred + ") + 0.001)";
  CHECK(layers_for("x * (1 / sqrt(1e-6 + mean(x * x)))") == "RMSNorm<4, 1e-6>");
  CHECK(layers_for("x / sqrt(mean(x * x))") == "RMSNorm<4, 0>");
  CHECK(layers_for(centred + " / " + root) == "LayerNorm<4, 0.001>");
  CHECK(layers_for("x * (2 / " + root + ") + (3 - mean(x) * (2 / " + root + "))") ==
        "LayerNorm<4, 0.001>");

  const auto refused = contains("cannot be expressed");
  CHECK_THAT(layers_for("x / (sqrt(mean(x * x)) + 1e-12)"), refused);
  CHECK_THAT(layers_for("x / sqrt(max(mean(x * x), 1e-30))"), refused);
  CHECK_THAT(layers_for("x / " + root), refused);
  CHECK_THAT(layers_for("x * (2 / " + root + ") - mean(x) * (3 / " + root + ")"), refused);
}

TEST_CASE("a constant is printed so that it compiles, or is refused") {
  CHECK(layers_for("where(x < 0, -INFINITY, x)") ==
        "Activation<where(dsl::x < 0, -INFINITY, dsl::x)>");
  CHECK(layers_for("where(x == 1, -0.0, x)") == "Activation<where(dsl::x == 1, -0.0, dsl::x)>");
  CHECK_THAT(layers_for("x * INFINITY"), contains("not finite"));
  CHECK_THAT(layers_for("max(x, nan)"), contains("is NaN"));
  CHECK_THAT(layers_for("x + x / 0"), contains("divides by zero"));
}

TEST_CASE("constants are folded in their own type") {
  // In floats, 1 + 1e-8 is 1.
  const auto sum = OnnxGraph{}
                       .constant("one", {}, {1})
                       .constant("tiny", {}, {1e-8F})
                       .node("c", "Add", {"one", "tiny"})
                       .node("y", "Equal", {"x", "c"});
  CHECK(type_of(sum) == "Seq<Input<4>, Activation<dsl::x == 1>>");

  const auto quotient = [](float divisor) {
    return type_of(OnnxGraph{}
                       .constant("a", {}, {-7})
                       .constant("b", {}, {divisor})
                       .node("i", "Cast", {"a"}, {{"to", OnnxGraph::int64}})
                       .node("j", "Cast", {"b"}, {{"to", OnnxGraph::int64}})
                       .node("k", "Div", {"i", "j"})
                       .node("c", "CastLike", {"k", "x"})
                       .node("y", "Max", {"x", "c"}));
  };
  CHECK(quotient(2) == "Seq<Input<4>, Activation<max(dsl::x, -3)>>");
  CHECK_THAT(quotient(0), contains("divides an integer by zero"));
}

TEST_CASE("what would compute in 16 bits is refused") {
  const auto less_precise = contains("less precision");
  CHECK_THAT(type_of(OnnxGraph{}.node("y", "Cast", {"x"}, {{"to", OnnxGraph::float16}})),
             less_precise);
  CHECK_THAT(type_of(OnnxGraph{}
                         .input("half", {0, 4}, OnnxGraph::float16)
                         .node("like", "Relu", {"half"})
                         .node("y", "CastLike", {"x", "like"})),
             less_precise);
  CHECK_THAT(type_of(OnnxGraph{}
                         .constant("w", {4}, wave(4))
                         .node("y", "LayerNormalization", {"x", "w"}, {{"stash_type", 16}})),
             less_precise);
}

TEST_CASE("Not(Less(x, 0)) is Step only in the opsets that have no GreaterOrEqual") {
  auto graph = OnnxGraph{}
                   .constant("zero", {}, {0})
                   .node("negative", "Less", {"x", "zero"})
                   .node("other", "Not", {"negative"})
                   .node("y", "Cast", {"other"}, {{"to", OnnxGraph::float32}});
  CHECK(type_of(graph.opset(11)) == "Seq<Input<4>, Step>");
  CHECK(type_of(graph.opset(12)) ==
        "Seq<Input<4>, Activation<(dsl::x < 0)>, Activation<dsl::x == 0>>");
}

TEST_CASE("scalings are joined or change their kind only where a rounding cannot matter") {
  const std::string guarded = "(1 - dsl::x) + 1e-8";
  CHECK(loads_into("tanh(" + guarded + ")", "Rescale<4>, Tanh"));
  CHECK(!loads_into("log(max(" + guarded + ", 0))",
                    "Rescale<4>, ReLU, " + activation("log(dsl::x)")));
  CHECK(!loads_into("(" + guarded + ") >= 0", "Rescale<4>, Step"));
  CHECK(!loads_into("(dsl::x - 1) - 1e-8 >= 0", "Standardize<4>, Step"));

  const std::string root = activation("sqrt(dsl::x)");
  CHECK(loads_into("sqrt((dsl::x - 0.7) / 0.3)", "Standardize<4>, " + root));
  CHECK(!loads_into("sqrt((dsl::x - 0.7) / 0.3)", "Rescale<4>, " + root));
}
