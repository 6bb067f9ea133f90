// Inference whose result is finite raises no invalid operation, overflow or division by zero, so a
// program may trap them. No width here is a multiple of a lane count, and no count of rows either.

#include <array>
#include <cfenv>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "graph/branched.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

// An operation on a signalling NaN is invalid, so this shows any use of what was never written.
[[gnu::noinline, gnu::no_sanitize_address]] void soil_stack() {
  volatile unsigned below[100'000];
  for (volatile unsigned& place : below) place = 0x7fa0'0000U;
}

// The action is a call of its own, so that the compiler cannot move its work past the flags.
[[gnu::noinline]] void call(auto& action) { action(); }

// Comparing with this shows the names of the exceptions on failure, which `empty()` would not.
const std::string no_exceptions;

std::string raised_by(auto action) {
  soil_stack();
  std::feclearexcept(FE_ALL_EXCEPT);
  call(action);
  const int flags = std::fetestexcept(FE_ALL_EXCEPT);
  return std::string{(flags & FE_INVALID) != 0 ? "invalid " : ""} +
         ((flags & FE_OVERFLOW) != 0 ? "overflow " : "") +
         ((flags & FE_DIVBYZERO) != 0 ? "division by zero " : "");
}

// Runs rows of values from `low` to `high` through each call of inference.
template <class M>
void check_inference(const M& model, double low, double high) {
  using T = typename M::Scalar;
  constexpr std::size_t most = 75;
  std::vector<T> x;
  for (const double share : wave<double>(most * M::inputs)) {
    x.push_back(static_cast<T>(low / 2 + high / 2 + share * (high / 2 - low / 2)));
  }
  std::vector<T> y(most * M::outputs);
  std::vector<T> slopes(M::outputs * M::inputs);
  const auto row = std::span{x}.first(M::inputs);
  CAPTURE(low, high);

  CHECK(raised_by([&] { y[0] = model(row)[0]; }) == no_exceptions);
  CHECK(raised_by([&] { model.jacobian(row, slopes); }) == no_exceptions);
  for (const std::size_t count : {std::size_t{3}, std::size_t{29}, most}) {
    CAPTURE(count);
    CHECK(raised_by([&] {
            model.predict(rows<M::inputs>(x.data(), count), rows<M::outputs>(y.data(), count));
          }) == no_exceptions);
    CHECK(raised_by([&] {
            model.predict(rows<M::inputs>(x.data(), count, 1, most),
                          rows<M::outputs>(y.data(), count, 1, most));
          }) == no_exceptions);
  }
  for (const double value : values(y, slopes)) REQUIRE(std::isfinite(value));
}

template <std::size_t N, class... L>
using On = Seq<Input<N>, L...>;

}  // namespace

namespace own {
using namespace dsl;

// Each has a branch that is not finite where it is not chosen.
using Sinc = Activation<where(x != 0, sin(x) / x, 1)>;
using SignedRoot = Activation<where(x < 0, -sqrt(-x), sqrt(x))>;
using Smooth = Activation<where(abs(x) < 1, square(x), where(x < 0, exp(x), log(x)))>;
using Ramp = Activation<where(abs(x) < 1, x / 1e-20 + 1e20 * x, 1)>;
// This one is not finite at 0, which is what a `Linear` leaves in the padding.
using Reciprocal = Activation<1 / x + sqrt(x - 1)>;

// A layer's function sees only real values too, though its tensor's padding is 0.
struct Ratio : protocol::Layer {
  using Takes = protocol::Shape<5>;
  static constexpr std::array tensors{protocol::parameter("weight", 5, 2)};

  static constexpr void forward(auto context, auto in, auto out) {
    const auto over = [](auto a, auto b) { return a / b; };
    for (const auto strip : strips(in)) {
      const auto total = strip.sum(over, tensor<"weight">(context), in);
      strip.map(out, [=](auto a, auto w) { return total * a / w; }, in, tensor<"weight">(context));
    }
  }
  static void backward(auto context, auto /*x*/, auto dy, auto dx) {
    map(dx, [](auto g, auto w) { return g / w; }, dy, tensor<"weight">(context));
  }
};

}  // namespace own

TEST_CASE("The test sees each exception") {
  const Model<On<1, Activation<1 / dsl::x>, Activation<exp(dsl::x)>, Activation<sqrt(dsl::x - 1)>>>
      model;
  volatile float result = 0;
  const auto at = [&](float value) {
    const volatile float x = value;
    return raised_by([&] { result = model({x})[0]; });
  };
  CHECK(at(1) == no_exceptions);
  CHECK_THAT(at(0), contains("division by zero"));
  CHECK_THAT(at(0.01F), contains("overflow"));
  CHECK_THAT(at(-1), contains("invalid"));
}

TEMPLATE_TEST_CASE("An activation raises nothing, however large its input", "",
                   (Seq<Step, Sigmoid>), Sigmoid, Tanh, (Seq<LeakyReLU<>, ReLU, Clamp<-1, 1>>),
                   ELU<>, GELU, GELUTanh, SiLU, Softplus) {
  const Model<On<5, TestType>> model;
  for (const double size : {1e-30, 1.0, 200.0, 1e15, 3e38}) check_inference(model, -size, size);
}

TEMPLATE_TEST_CASE("A branch that is not chosen raises nothing", "", own::SignedRoot, own::Smooth,
                   own::Ramp) {
  const Model<On<5, TestType>> model;
  for (const double size : {1e-30, 2.0, 200.0, 1e30}) check_inference(model, -size, size);
}

TEST_CASE("A guard keeps a division from 0, and sin takes any angle") {
  const Model<On<3, own::Sinc>> model;
  check_inference(model, 0, 0);
  check_inference(model, -1e15, 1e15);
}

TEST_CASE("Activations raise nothing in double either") {
  const Model<On<3, GELUTanh, ELU<>, GELU, Softplus, SiLU, Tanh>, double> model;
  for (const double size : {1.0, 1000.0, 1e300}) check_inference(model, -size, size);
}

TEMPLATE_TEST_CASE("The padding after a Linear does not reach an activation", "", (Linear<2, 19>),
                   (Linear<67, 3>)) {
  using M = Model<Seq<TestType, own::Reciprocal>>;
  M model;
  model.template set<"0.bias">(std::vector<float>(M::outputs, 100));
  check_inference(model, -1, 1);
}

TEST_CASE("Scaling layers raise nothing: unset, in calibration, or set") {
  Model<Seq<Standardize<5>, MinMax<5>, Activation<exp(-dsl::x)>, Rescale<5>>> model;
  check_inference(model, -1, 1);
  // A row of zeros would be so far from these that its exp would overflow.
  auto x = wave(5 * 13UL);
  for (float& value : x) value += 1000;
  CHECK(raised_by([&] { model.calibrate(x, x); }) == no_exceptions);
  check_inference(model, 999, 1001);
}

TEST_CASE("Norms raise nothing, even with no eps") {
  check_inference(Model<On<7, RMSNorm<7, 0>, LayerNorm<7, 0>, BatchNorm<7, 0>>>{}, -9, 9);
  check_inference(Model<On<19, LayerNorm<19, 0>, BatchNorm<19, 0>>, double>{}, -9, 9);
}

TEMPLATE_TEST_CASE("A softmax raises nothing", "", Softmax, LogSoftmax) {
  const Model<On<11, TestType>> model;
  for (const double size : {1.0, 1e30}) check_inference(model, -size, size);
  check_inference(model, -2000, -1000);
}

TEST_CASE("A layer of one's own raises nothing") { check_inference(Model<own::Ratio>{}, 1, 2); }

TEST_CASE("Wide layers, branches and 16-bit weights raise nothing") {
  const Model<Seq<Linear<3, 67>, ReLU, Linear<67, 131>, ELU<>, Residual<Dropout<0.5>, Softmax>,
                  Slice<1, 10>, SwiGLU<9, 5, 1>>>
      model;
  check_inference(model, -1000, 1000);
  check_inference(Model<decltype(model)::Net, BFloat16>{model}, -1000, 1000);
}

TEST_CASE("Joins, slices and rows with several axes raise nothing") {
  check_inference(Model<branched::Net>{}, -9, 9);
  using Quotient = Combine<dsl::in<0> / dsl::in<1>, Slice<18, 21>, Seq<Slice<0, 3>, ReduceSum<>>>;
  check_inference(Model<On<21, Concat<Quotient, Seq<Slice<14, 21>, Dropout<0.5>, Tanh>>>>{}, 1, 2);
}
