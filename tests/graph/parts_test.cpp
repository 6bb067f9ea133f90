// Parts of a model by name: its ports, its outputs, its hidden values and its tensors.

#include <array>
#include <concepts>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Trunk = Seq<Linear<3, 2, NoBias>, ReLU>;
using Critic = Seq<Inputs<Port<"state", 2>, Port<"action", 1>>, Named<"trunk", Trunk>,
                   Keep<"features">, ReduceSum<>, Keep<"q">, Outputs<"q", "features", "action">>;

constexpr auto critic = [] {
  StaticModel<Critic> model;
  model.set<"trunk.0.weight">({1, 2, 3, -1, 0, 0});
  return model;
}();

struct Lookup : protocol::Layer {
  using Takes = protocol::Shape<3>;
  static constexpr std::array tensors{protocol::parameter("weight", {2, 3}, 1)};
};

}  // namespace

TEST_CASE("each port takes a range, a braced list or a number") {
  STATIC_REQUIRE(critic({1, 2}, {3}) == std::array<float, 4>{14, 14, 0, 3});
  const std::vector<float> state{1, 2};
  CHECK(critic(state, 3) == critic({1, 2, 3}));
  CHECK(error_of([&] { critic(state, state); }) == "the row has 2 values but its port has 1");
}

TEST_CASE("an output is read by its name") {
  constexpr auto results = critic({1, 2}, {3});
  STATIC_REQUIRE(named_output<"features">(critic, results) == std::array<float, 2>{14, 0});
  STATIC_REQUIRE(named_output<"action">(critic, results) == std::array<float, 1>{3});
}

TEST_CASE("hidden values are found by the name of a layer, a Seq or a Keep") {
  STATIC_REQUIRE(hidden_values<"trunk.0">(critic, {1, 2, 3}) == std::array<float, 2>{14, -1});
  CHECK(values(hidden_values<"trunk">(critic, {1, 2, 3})) == Values{14, 0});
  CHECK(values(hidden_values<"state">(critic, std::vector<float>{1, 2, 3})) == Values{1, 2});

  std::vector<float> features(4);
  hidden_values<"features">(critic, std::vector<float>{1, 2, 3, -2, 0, 1}, features);
  CHECK(values(features) == Values{14, 0, 1, 2});
}

TEST_CASE("tensors are copied between models of other types, and the rest stay") {
  Model<Seq<Frozen<Trunk>, Linear<2, 1>>, double> tuned;
  const Values head = values(tuned.get<"1.weight">());
  copy_tensors<"0", "trunk">(tuned, critic);
  CHECK(values(tuned.get<"0.0.weight">()) == Values{1, 2, 3, -1, 0, 0});
  CHECK(values(tuned.get<"1.weight">()) == head);

  Model<Trunk, BFloat16> trunk;
  copy_tensors<"", "0">(trunk, tuned);
  CHECK(values(trunk({1, 2, 3})) == Values{14, 0});
}

TEST_CASE("a matrix is not copied to a plain tensor, whose values lie in another order") {
  using Difference =
      decltype(detail::find_difference<Model<Lookup>, "", Model<Linear<3, 2, NoBias>>, "">())::type;
  STATIC_REQUIRE(
      std::same_as<Difference, compile_error::PartsDiffer<compile_error::Called<"weight">>>);
}

TEST_CASE("a copy that would overflow changes nothing") {
  Model<Linear<1, 1>, double> large;
  large.set<"bias">({1e300});
  Model<Linear<1, 1>> small{Seed{1}};
  const Values before = values(small.packed());
  CHECK_THAT(error_of([&] { copy_tensors<"">(small, large); }), contains("too large"));
  CHECK(values(small.packed()) == before);
}
