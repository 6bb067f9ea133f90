// From takes the name of an earlier Keep.
// expect: no Keep or Port before this layer has this name
// expect: UnknownName<.*AtLayer<3, 1>.*skpi

#include <typenet/typenet.hpp>

using namespace typenet;

auto unknown_name() {
#ifndef MENDED
  using Net = Seq<Linear<3, 8>, Keep<"skip">, Tanh, Concat<Identity, From<"skpi">>>;
#else
  using Net = Seq<Linear<3, 8>, Keep<"skip">, Tanh, Concat<Identity, From<"skip">>>;
#endif
  return Model<Net>{};
}
