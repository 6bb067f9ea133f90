#include <sstream>
#include <string>

#include <typenet/inspect/summary.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;

namespace {

struct Doubler : protocol::Layer {};

}  // namespace

TEST_CASE("A summary is a table of the layers, nested ones included") {
  // Each tensor is padded to a multiple of 16 numbers.
  using Block = Residual<Linear<16, 16>, ReLU, Residual<Named<"norm", BatchNorm<16>>>>;
  const Model<Seq<Input<16>, Named<"block", Block>, Identity, SwiGLU<16, 32, 16>, Softmax>> model;
  std::ostringstream text;
  text << '\n' << summary(model);
  CHECK(text.str() == R"(
layer         type                         shape  parameters  bytes
------------  ------------------------  --------  ----------  -----
block         Residual                  16 -> 16         304   1408
block.0         Linear<16, 16>          16 -> 16         272   1088
block.1         ReLU                    16 -> 16           0      0
block.2         Residual                16 -> 16          32    320
block.2.norm      BatchNorm<16>         16 -> 16          32    320
3             Gated                     16 -> 32        1024   4096
3.gate_proj     Linear<16, 32, NoBias>  16 -> 32         512   2048
3.1             SiLU                    32 -> 32           0      0
3.up_proj       Linear<16, 32, NoBias>  16 -> 32         512   2048
3.down_proj   Linear<32, 16, NoBias>    32 -> 16         512   2048
4             Softmax                   16 -> 16           0      0
------------  ------------------------  --------  ----------  -----
total                                                   1840   7552
)");
}

TEST_CASE("A summary counts only trained values as parameters, and all memory as bytes") {
  using Net = Seq<Standardize<3>, Linear<3, 5>, Doubler, Slice<1, 3>>;
  const Summary narrow = summary(StaticModel<Net>{});
  const Summary wide = summary(Model<Net, double>{});

  REQUIRE(narrow.layers.size() == 4);
  CHECK(narrow.layers[0].parameters == 0);
  CHECK(narrow.layers[1].parameters == 20);
  CHECK(narrow.layers[2].type == "user::Doubler");
  CHECK(narrow.layers[3].inputs == 5);
  CHECK(narrow.layers[3].outputs == 2);
  CHECK(narrow.parameters == 20);
  CHECK(narrow.bytes == sizeof(StaticModel<Net>));
  CHECK(narrow.bytes == narrow.layers[0].bytes + narrow.layers[1].bytes);
  CHECK(wide.bytes == 2 * narrow.bytes);
}

TEST_CASE("A summary shows whole shapes, and the branches of a join") {
  const Model<Seq<Inputs<Port<"a", 2, 3>>, From<"a">, Concat<Frozen<Linear<3, 1>>, Parameter<2, 2>>,
                  Flatten>>
      model;
  std::ostringstream text;
  text << '\n' << summary(model);
  CHECK(text.str() == R"(
layer  type                          shape  parameters  bytes
-----  -----------------------  ----------  ----------  -----
0      Inputs<Port<"a", 2, 3>>      6 -> 6           0      0
1      From<"a">                  6 -> 2x3           0      0
2      Concat                   2x3 -> 2x3           8    192
2.0      Linear<3, 1>           2x3 -> 2x1           4    128
2.1      Parameter<2, 2>        2x3 -> 2x2           4     64
3      Flatten                    2x3 -> 6           0      0
-----  -----------------------  ----------  ----------  -----
total                                                8    192
)");
}
