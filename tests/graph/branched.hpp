// A network with every layer that shapes, joins, names or freezes. It has 5 inputs and 3 outputs.
#pragma once

#include <typenet/typenet.hpp>

namespace branched {

using namespace typenet;
using dsl::in;

using Image = Seq<From<"state">, Linear<3, 24>, Reshape<4, 6>, BatchNorm<4>, PReLU<4>,
                  Dropout<0.25>, Sum<Identity, Parameter<6>>, Permute<1, 0>, Frozen<Linear<4, 4>>,
                  ConcatAlong<0, Slice<1, 3, 0>, ReduceMax<0>, ReduceMean<0>, ReduceL2<0>>,
                  Combine<in<0> * sigmoid(in<1>), Identity, ReduceSum<>>, Flatten>;

using Net = Seq<Inputs<Port<"state", 3>, Port<"action", 2>>,
                Concat<Image, Seq<From<"action">, PReLU<>>, ArgMax<>>, Keep<"hidden">,
                Named<"mean", Linear<23, 2>>, Keep<"mean">, From<"hidden">,
                Named<"value", Linear<23, 1>>, Keep<"value">, Outputs<"mean", "value">>;

}  // namespace branched
