// The layers that shape and join, against arithmetic by hand. Each runs as a constant expression
// too.

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include <typenet/model/describe.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;
using dsl::in;

namespace {

/// The layers' result for [[1, 2, 3], [4, 5, 6]], which must be the same by every way of running.
template <class... L>
Values on_two_by_three() {
  static constexpr StaticModel<Seq<Input<2, 3>, L...>> model;
  constexpr auto constant = model({1, 2, 3, 4, 5, 6});
  const std::vector<std::array<float, 6>> inputs(37, {1, 2, 3, 4, 5, 6});
  std::vector<std::array<float, model.outputs>> outputs(37);
  model.predict(inputs, outputs);
  CHECK(model(inputs[0]) == constant);
  CHECK(outputs == std::vector(37, constant));
  return values(constant);
}

template <class L>
struct ByChannel : L {
  static constexpr int works_along = 0;
};

/// The built-in Dropout takes its values in rows of any width, but this must get the last axis.
struct Centred : Dropout<0> {
  static constexpr void forward(auto /*context*/, auto x, auto y) {
    for (const auto strip : strips(x)) {
      const auto mean = strip.mean([](auto a) { return a; }, x);
      strip.map(y, [=](auto a) { return a - mean; }, x);
    }
  }
};

}  // namespace

TEST_CASE("values are permuted, reshaped and sliced as in PyTorch") {
  CHECK(on_two_by_three<Permute<1, 0>>() == Values{1, 4, 2, 5, 3, 6});
  CHECK(on_two_by_three<Slice<1, 3>>() == Values{2, 3, 5, 6});
  CHECK(on_two_by_three<Reshape<3, 2>, Slice<1, 2, 0>>() == Values{3, 4});
  CHECK(on_two_by_three<Permute<1, 0>, Flatten, Slice<1, 4>>() == Values{4, 2, 5});
}

TEST_CASE("a reduction keeps its axis, so that its result broadcasts") {
  CHECK(on_two_by_three<ReduceSum<0>>() == Values{5, 7, 9});
  CHECK(on_two_by_three<Sum<Identity, ReduceMax<>>>() == Values{4, 5, 6, 10, 11, 12});
  CHECK(on_two_by_three<Combine<in<0> - in<1>, Identity, ReduceMean<0>>>() ==
        Values{-1.5, -1.5, -1.5, 1.5, 1.5, 1.5});
}

TEST_CASE("ArgMax gives the first largest, and a reduction passes NaN on") {
  const Model<Seq<Input<3>, Concat<ArgMax<>, ReduceMax<>, ReduceL2<>>>> model;
  CHECK(values(model({-1, 2, 2})) == Values{1, 2, 3});
  for (const float result : model({1, std::numeric_limits<float>::quiet_NaN(), 2})) {
    CHECK(std::isnan(result));
  }
}

TEST_CASE("branches are joined along any axis") {
  CHECK(on_two_by_three<Concat<Slice<2, 3>, Identity>>() == Values{3, 1, 2, 3, 6, 4, 5, 6});
  CHECK(on_two_by_three<ConcatAlong<0, Slice<1, 2, 0>, Identity>>() ==
        Values{4, 5, 6, 1, 2, 3, 4, 5, 6});
}

TEST_CASE("a later Keep replaces an earlier one, even from inside a branch") {
  using Double = Activation<2 * dsl::x>;
  CHECK(on_two_by_three<Keep<"a">, Sum<Seq<From<"a">, Double, Keep<"a">>, From<"a">>, Keep<"b">,
                        Slice<0, 1>, Keep<"c">, Outputs<"c", "a">>() ==
        Values{4, 16, 2, 4, 6, 8, 10, 12});
}

TEST_CASE("a value with several readers gets the sum of their gradients") {
  // y = (a * b + a, b)
  using A = From<"a">;
  using B = From<"b">;
  const Model<Seq<Inputs<Port<"a", 1>, Port<"b", 1>>, Concat<Sum<Gated<A, B>, A>, B>>> model;
  CHECK(values(model(3, 5)) == Values{18, 5});
  const auto slopes = model.jacobian({3, 5});
  CHECK(values(slopes[0], slopes[1]) == Values{6, 3, 0, 1});
}

TEST_CASE("a Parameter learns the mean of its targets, and PReLU its slopes") {
  Model<Seq<Input<2>, Concat<Parameter<1>, PReLU<2>>>> model;
  Trainer trainer{model, MSE{}, SGD{.lr = 0.5}};
  trainer.fit(std::array{-1.F, -1.F, -2.F, 2.F}, std::array{3.F, 1.F, -0.5F, 5.F, 2.F, 2.F},
              {.epochs = 100});
  CHECK_THAT(values(model.get<"1.0.value">(), model.get<"1.1.weight">()), Near({4, -1, 0.5}, 1e-4));
}

TEST_CASE("training leaves what is frozen or unused, and passes gradients through the frozen") {
  using Unused = Seq<Keep<"k">, Linear<1, 1>, From<"k">>;
  Model<Seq<Linear<1, 1, NoBias>, Frozen<Seq<BatchNorm<1, 0>, Linear<1, 1, NoBias>>>, Unused>>
      model;
  model.set<"0.weight">({1});
  model.set<"1.0.running_var">({4});
  model.set<"1.1.weight">({6});
  const auto others = [&] {
    return values(model.get<"1.0.weight">(), model.get<"1.0.running_var">(),
                  model.get<"1.0.num_batches_tracked">(), model.get<"1.1.weight">(),
                  model.get<"2.1.weight">());
  };
  const Values before = others();

  // y = 3 w x, so the gradient of y^2 at x = 1 is 18. Weight decay adds 2. One row is enough.
  Trainer trainer{model, MSE{}, SGD{.lr = 0.01, .weight_decay = 2}};
  CHECK(trainer.step(std::array{1.F}, std::array{0.F}) == Approx(9));
  CHECK(model.get<"0.weight">()[0] == Approx(0.8));
  CHECK(others() == before);
}

TEST_CASE("BatchNorm can train on one row that has several positions") {
  Model<Seq<Input<1, 2>, BatchNorm<1, 0, 1>>> model;
  Trainer trainer{model, MSE{}, SGD{}};
  CHECK(trainer.step(std::array{1.F, 5.F}, std::array{-1.F, 1.F}) == 0);
  CHECK(values(model.get<"1.running_mean">(), model.get<"1.running_var">()) == Values{3, 8});
}

TEST_CASE("scaling layers are fitted over all positions, and a frozen one only once") {
  Model<Seq<Input<2, 1>, Frozen<MinMax<1>>, Standardize<1>, Rescale<1>>> model;
  model.calibrate(std::array{2.F, 2.F, 6.F, 6.F}, std::array{1.F, 7.F, 1.F, 7.F});
  CHECK_THAT(values(model({2, 6})), Near({1, 7}, 1e-5));
  model.calibrate(std::array{2.F, 10.F});
  CHECK(values(model.get<"1.max">(), model.get<"2.mean">()) == Values{6, 1});
}

TEST_CASE("a layer that is turned to another axis is fitted along it, and counts as a user's") {
  Model<Seq<Input<2, 3>, ByChannel<MinMax<2>>, ByChannel<Rescale<2>>>> model;
  model.calibrate(std::array{1.F, 2.F, 3.F, 10.F, 20.F, 30.F},
                  std::array{4.F, 5.F, 6.F, 7.F, 7.F, 7.F});
  CHECK(values(model.get<"1.min">(), model.get<"1.max">()) == Values{1, 10, 3, 30});
  CHECK_THAT(values(model.get<"2.shift">()), Near({5, 7}, 1e-5));
  CHECK(describe<ByChannel<MinMax<2>>>() == "user::ByChannel");
}

TEST_CASE("a layer that derives from Dropout works along the last axis") {
  CHECK(values(Model<Seq<Input<2, 2>, Centred>>{}({1, 3, 10, 30})) == Values{-1, 1, -10, 10});
}

TEST_CASE("classify does not skip a softmax that works on each position apart") {
  const Model<Seq<Input<2, 2>, Softmax>> model;
  CHECK(model.classify({9, 9, 0, 1}) == 3);
}
