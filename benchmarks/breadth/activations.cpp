#include <string>

#include "breadth.hpp"

namespace mine {
using namespace typenet::dsl;
struct Mish : typenet::Activation<x * tanh(softplus(x))> {};
}  // namespace mine

void breadth::add_activations() {
  const std::string table = "Activations, between Linear<16, 32> and Linear<32, 4>/";
  add_net<Around<Identity>>(table + "Identity");
  add_net<Around<ReLU>>(table + "ReLU");
  add_net<Around<LeakyReLU<>>>(table + "LeakyReLU");
  add_net<Around<Clamp<-1, 1>>>(table + "Clamp");
  add_net<Around<ELU<>>>(table + "ELU");
  add_net<Around<Sigmoid>>(table + "Sigmoid");
  add_net<Around<Tanh>>(table + "Tanh");
  add_net<Around<SiLU>>(table + "SiLU");
  add_net<Around<GELU>>(table + "GELU");
  add_net<Around<GELUTanh>>(table + "GELUTanh");
  add_net<Around<Softplus>>(table + "Softplus");
  add_net<Around<mine::Mish>>(table + "Mish, from the DSL");
  add(table + "Step/model(x)", one_row<Model<Around<Step>>>());
  add(table + "Step/predict", predict<Model<Around<Step>>>(usual_rows));
}
