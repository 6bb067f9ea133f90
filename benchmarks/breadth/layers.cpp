#include <string>

#include "breadth.hpp"

void breadth::add_layers() {
  using Square = Linear<32, 32>;
  const std::string table = "Layers, between Linear<16, 32> and Linear<32, 4>/";
  add_net<Around<Softmax>>(table + "Softmax");
  add_net<Around<LogSoftmax>>(table + "LogSoftmax");
  add_net<Around<LayerNorm<32>>>(table + "LayerNorm");
  add_net<Around<RMSNorm<32, 1e-6>>>(table + "RMSNorm");
  add_net<Around<BatchNorm<32>>>(table + "BatchNorm");
  add_net<Around<Dropout<0.2>>>(table + "Dropout");
  add_net<Around<PReLU<32>>>(table + "PReLU");
  add_net<WithScaling<Around<Standardize<32>>>>(table + "Standardize");
  add_net<Around<Square, ReLU>>(table + "Linear<32, 32>, ReLU");
  add_net<Around<Residual<Square, ReLU>>>(table + "Residual of the same");
  add_net<Around<Keep<"x">, Square, ReLU, Sum<Identity, From<"x">>>>(table +
                                                                     "The same by Keep and From");
  add_net<Around<Gated<Square, Seq<Square, Sigmoid>>>>(table + "Gated, two Linear<32, 32>");
  add_net<Around<SwiGLU<32, 32>>>(table + "SwiGLU<32, 32>");
  add_net<Around<Concat<Linear<32, 13>, Linear<32, 19>>>>(table + "Concat, widths 13 and 19");
  add_net<Around<Combine<dsl::in<0> - dsl::in<1>, Identity, ReduceMean<>>>>(table +
                                                                            "x - ReduceMean");
  add_net<Around<Reshape<4, 8>, Permute<1, 0>, Flatten>>(table + "Permute of 4x8");
  add_net<Around<Reshape<4, 8>, Linear<8, 8>, Flatten>>(table + "Linear<8, 8> on 4x8");
}
