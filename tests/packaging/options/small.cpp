#include <concepts>
#include <cstring>

#include <actor.hpp>
#include <edges.hpp>
#include <mean.hpp>
#include <twins.hpp>

#include "models.hpp"

using namespace typenet;

static_assert(std::same_as<decltype(edges)::Net, models::Edges>);
static_assert(std::same_as<decltype(actor)::Net, networks::Mlp>);
static_assert(std::same_as<decltype(actor)::Number, BFloat16>);
static_assert(std::same_as<decltype(mean)::Number, double>);

const float* weights_of_namesake();

int main() {
  check(edges.packed().data() != weights_of_namesake(), "models of one name stay apart");

  std::array<std::uint32_t, 6> bits{};
  std::memcpy(bits.data(), edges.packed().data(), sizeof bits);
  check(bits == models::edge_bits, "extreme weights are bit-exact");

  // The two files hold the same network.
  check(same_bits(actor, Model<networks::Mlp, BFloat16>{mean}), "16-bit weights are bit-exact");
  constexpr auto constant = mean({1, -2, 0.5, 3});
  check(near(mean({1, -2, 0.5, 3}), constant, 1e-12), "the compiler's result agrees");
  check(near(actor({1, -2, 0.5f, 3}), constant, 0.05), "16-bit weights give nearly that");

  constexpr auto by_ports = twins({1, -2, 0.5}, {3, -1});
  check(near(Model<branched::Net>{Seed{1}}({1, -2, 0.5, 3, -1}), by_ports, 1e-5),
        "a network with branches is embedded");
}
