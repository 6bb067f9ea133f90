// A type's own ONNX file loads into it, and no call on an ONNX file raises a floating-point
// exception.
#include <cfenv>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/onnx_file.hpp"

using namespace typenet;

namespace {

// Saves a model of these layers, and loads it back.
template <class Scalar, class... Layers>
void check_own_file() {
  using Net = Seq<Input<2>, Layers...>;
  CAPTURE(describe<Net>());
  const Folder folder;
  Model<Net, Scalar> model;
  save_onnx(model, folder / "own.onnx");
  CHECK_NOTHROW(load_onnx(model, folder / "own.onnx"));
}

template <class Scalar>
void check_own_files() {
  using dsl::x;
  check_own_file<Scalar, Activation<log(max(x, 1e-6))>, Activation<where(x == -999, 0, x)>>();
  check_own_file<Scalar, Activation<((x - 1) * 3 >= 0.1)>, Activation<where(x, x != 2, 1. / 3)>>();
  check_own_file<Scalar, Activation<softplus(min(-x, 20)) + log1p(square(3 * x)) + expm1(x)>>();
  check_own_file<Scalar, Activation<x * (0.5 + 0.5 * erf(x / 1.4142135623730951)) * 2>>();
  check_own_file<Scalar, Clamp<0, INFINITY>, Activation<where(x < 1, -INFINITY, x)>>();
  check_own_file<Scalar, LeakyReLU<1. / 3>, ELU<0.1>, Softplus, GELU, GELUTanh, SiLU, Step>();
  check_own_file<Scalar, Clamp<-INFINITY, INFINITY>, Slice<0, 2>, LeakyReLU<1>, Activation<x>>();
  check_own_file<Scalar, Activation<max(max(-x, 0.5), 0.25)>, Activation<x - 0>, MinMax<2>>();
  check_own_file<Scalar, Activation<x - 1>, Rescale<2>, Residual<Rescale<2>>, RMSNorm<2, 0>>();
}

}  // namespace

TEST_CASE("a type's own ONNX file loads into it") {
  check_own_files<float>();
  check_own_files<double>();
}

TEST_CASE("ONNX files raise no floating-point exception") {
  const auto with_constant = [](const char* operation, float number) {
    return OnnxGraph{}.constant("c", {}, {number}).node("y", operation, {"x", "c"});
  };
  const std::vector<OnnxGraph> unusual{
      with_constant("Max", -std::numeric_limits<float>::infinity()),
      with_constant("Clip", std::numeric_limits<float>::quiet_NaN()), with_constant("Div", 0),
      OnnxGraph{}.constant("c", {}, {0}).node("l", "Log", {"c"}).node("y", "Max", {"x", "l"}),
      OnnxGraph{{0, 4}, OnnxGraph::float64}
          .double_constant("c", 1e300)
          .node("y", "Mul", {"x", "c"})};
  const Folder folder;
  Model<Seq<Linear<4, 4>, ELU<>, GELU>> model;
  Model<Rescale<4>> rescale;
  int refusals = 0;

  // A trap is sprung by what sets a flag, so the flags stand for the traps where there are none.
  constexpr int faults = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO;
  std::feclearexcept(FE_ALL_EXCEPT);
#ifdef __GLIBC__
  const int traps = feenableexcept(faults);
#endif
  save_onnx(model, folder / "elu.onnx");
  load_onnx(model, folder / "elu.onnx");
  for (const OnnxGraph& graph : unusual) {
    type_of(graph);
    try {
      load_onnx(rescale, bytes(graph.str()));
    } catch (const Error&) {
      ++refusals;
    }
  }
  const int raised = std::fetestexcept(faults);
#ifdef __GLIBC__
  const int still_trapped = fedisableexcept(faults);
  if (traps != -1) CHECK(still_trapped == faults);
#endif
  CHECK(raised == 0);
  CHECK(refusals == 5);
}
