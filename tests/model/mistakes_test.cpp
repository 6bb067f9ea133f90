// Which error each wrong layer gives. examples/shape_errors checks how the compilers print one.

#include <concepts>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;
using namespace typenet::compile_error;

namespace {

template <class L, template <class...> class Error>
constexpr bool gives = std::same_as<detail::Mistake<Seq<Input<3>, L>>, Error<AtLayer<1>>>;

template <class L, class Error>
constexpr bool on_image = std::same_as<detail::Mistake<Seq<Input<2, 3>, L>>, Error>;

}  // namespace

TEST_CASE("Each wrong argument of a layer has its own error") {
  STATIC_REQUIRE(gives<Adam, NotALayer>);
  STATIC_REQUIRE(gives<Model<Linear<3, 1>>, NotALayer>);
  STATIC_REQUIRE(gives<Linear<3, 0>, ZeroWidth>);
  STATIC_REQUIRE(gives<Standardize<0>, ZeroWidth>);
  STATIC_REQUIRE(gives<Slice<1, 1>, ZeroWidth>);
  STATIC_REQUIRE(gives<Dropout<-0.1>, NotAShare>);
  STATIC_REQUIRE(gives<BatchNorm<3, 1e-5, 99>, NotAShare>);
  STATIC_REQUIRE(gives<RMSNorm<3>, MissingEps>);
  STATIC_REQUIRE(gives<RMSNorm<3, -1>, NegativeEps>);
  STATIC_REQUIRE(gives<Standardize<3, -1>, NegativeEps>);
  STATIC_REQUIRE(gives<Clamp<1, -1>, ReversedBounds>);
  STATIC_REQUIRE(gives<Slice<2, 1>, ReversedBounds>);
  STATIC_REQUIRE(gives<Linear<3, 1, ReLU>, NotABias>);
  STATIC_REQUIRE(gives<Activation<dsl::y>, WrongVariable>);
}

TEST_CASE("Each mistake in a shape or a join has its own error") {
  using dsl::in;
  STATIC_REQUIRE(gives<Inputs<Port<"a", 1>, Port<"a", 2>>, DuplicatePort>);
  STATIC_REQUIRE(gives<Inputs<Input<3>>, NotAPort>);
  STATIC_REQUIRE(gives<Concat<>, ZeroWidth>);
  STATIC_REQUIRE(gives<Reshape<1, 1, 1, 1, 3>, TooManyAxes>);
  STATIC_REQUIRE(gives<Combine<dsl::x, Identity>, WrongVariable>);
  STATIC_REQUIRE(gives<Combine<in<0> + in<1>, Identity>, NoSuchBranch>);
  STATIC_REQUIRE(on_image<ReduceSum<2>, NoSuchAxis<AtLayer<1>, Given<2, 3>>>);
  STATIC_REQUIRE(on_image<Permute<0, 0>, NotAPermutation<AtLayer<1>, Given<2, 3>>>);
  STATIC_REQUIRE(on_image<BatchNorm<3>, LayerWidth<AtLayer<1>, Expected<3, 3>, Given<2, 3>>>);
  STATIC_REQUIRE(
      on_image<Concat<Identity, Flatten>, BranchWidth<AtLayer<1>, Expected<2, 3>, Given<6>>>);
  STATIC_REQUIRE(on_image<Outputs<"y">, UnknownName<AtLayer<1>, Called<"y">>>);
}

TEST_CASE("A loss is refused where it would be silently wrong") {
  using detail::Misfit;
  using Head = Seq<Linear<3, 1>, Sigmoid>;
  STATIC_REQUIRE(std::same_as<Misfit<BinaryCrossEntropy, Concat<Head, Head>>,
                              TakesLogits<BinaryCrossEntropy>>);
  STATIC_REQUIRE(std::same_as<Misfit<CrossEntropy, Seq<Input<2, 3>, Softmax, Flatten>>,
                              TakesLogits<CrossEntropy>>);
  STATIC_REQUIRE(std::same_as<Misfit<CrossEntropy, Seq<Input<2, 3>, Linear<3, 3>>>,
                              NotOneRowOfClasses<CrossEntropy>>);
  STATIC_REQUIRE(std::same_as<Misfit<MSE, Seq<Linear<3, 3>, ArgMax<>>>, NoSlope<MSE>>);
}
