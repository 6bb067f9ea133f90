// Which error each wrong layer gives. examples/shape_errors checks how the compilers print one.

#include <concepts>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;
using namespace typenet::compile_error;

namespace {

template <class L, template <class...> class Error>
constexpr bool gives = std::same_as<detail::Mistake<Seq<Input<3>, L>>, Error<AtLayer<1>>>;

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
