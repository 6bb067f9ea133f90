// Two tensors would both be fc.weight.
// expect: two tensors have this name
// expect: "fc.weight"

#include <typenet/typenet.hpp>

using namespace typenet;

auto same_name() {
#ifndef MENDED
  using Net = Seq<Named<"fc", Linear<3, 4>>, Named<"fc", Linear<4, 1>>>;
#else
  using Net = Seq<Named<"fc1", Linear<3, 4>>, Named<"fc2", Linear<4, 1>>>;
#endif
  return Model<Net>{};
}
