// The activations, each with the derivative that the compiler makes from its formula.

#include <cmath>
#include <iostream>

#include <typenet/io/plot.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

template <class A>
const Model<Seq<Input<1>, A>, double> unit;

bool show(const char* claim, double found, double expected) {
  std::cout << claim << ": " << found << '\n';
  return std::abs(found - expected) < 1e-4;
}

}  // namespace

int main() {
  bool right = show("ReLU's slope at 0", unit<ReLU>.jacobian({0})[0][0], 0);
  right &= show("the sigmoid's slope at 0, its steepest", unit<Sigmoid>.jacobian({0})[0][0], 0.25);
  right &= show("2 sigmoid(2) - 1, which is tanh(1)", 2 * unit<Sigmoid>({2})[0] - 1, std::tanh(1));
  right &= show("the tanh form of GELU at 1", unit<GELUTanh>({1})[0], 0.8412);

  // SwiGLU is a block with weights of its own: down(SiLU(gate(x)) * up(x)).
  Model<SwiGLU<1, 1>, double> block;
  block.set<"gate_proj.weight">({1});
  block.set<"up_proj.weight">({1});
  block.set<"down_proj.weight">({1});
  const auto value = [&](double x) { return block({x})[0]; };
  const auto slope = [&](double x) { return block.jacobian({x})[0][0]; };
  right &= show("SwiGLU at 2, with weights of 1", value(2), 4 / (1 + std::exp(-2)));
  const plot::Chart swiglu{
      .title = "SwiGLU, with weights of 1",
      .x_label = "x",
      .series = {plot::curve("value", value, {-4, 2}),
                 plot::curve("derivative", slope, {-4, 2}, plot::Style::dashed)}};

  using plot::activation;
  plot::save({activation<Step>(), activation<Sigmoid>(), activation<Tanh>(), activation<ReLU>(),
              activation<LeakyReLU<0.1>>(), activation<GELU>(), activation<GELUTanh>(),
              activation<SiLU>(), swiglu},
             "activations.svg");
  std::cout << "\nWrote activations.svg\n";
  return right ? 0 : 1;
}
