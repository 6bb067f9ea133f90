// How much work and workspace a network is given.

#include <cstddef>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;
using detail::graph::Gradients;

namespace {

template <class Net, Gradients Wanted = Gradients::none>
using Run =
    detail::Program<detail::Graph<Net>, detail::graph::Goal{detail::Graph<Net>::output, Wanted}>;

template <class Net, Gradients Wanted = Gradients::none>
constexpr std::size_t stages = Run<Net, Wanted>::list.stages.count;

constexpr std::size_t block = 32;
using Square = Linear<32, 32>;
using Block = Seq<Square, Tanh>;

}  // namespace

TEST_CASE("a chain takes turns with two blocks, beside its input and output") {
  STATIC_REQUIRE(Run<Seq<Block, Block, Block, Block, Block, Block>>::room == 4 * block);
}

TEST_CASE("a kept value holds a block only until its last reader") {
  using Skip = Seq<Keep<"x">, Block, Block, Block, Sum<Identity, From<"x">>>;
  STATIC_REQUIRE(Run<Seq<Block, Skip, Skip, Skip, Block>>::room == 5 * block);
}

TEST_CASE("a join runs in the stage of the layer before it, however it is written") {
  using ByName = Seq<Square, Keep<"x">, Block, Sum<Identity, From<"x">>, Square>;
  using Nested = Seq<Square, Residual<Block>, Square>;
  STATIC_REQUIRE(stages<ByName> == 3);
  STATIC_REQUIRE(stages<Nested> == 3);
  STATIC_REQUIRE(stages<ByName, Gradients::of_weights> == stages<Nested, Gradients::of_weights>);
  STATIC_REQUIRE(Run<ByName, Gradients::of_weights>::room ==
                 Run<Nested, Gradients::of_weights>::room);
}

TEST_CASE("relabelling copies nothing unless a layer needs another order") {
  STATIC_REQUIRE(stages<Seq<Input<2, 4, 4>, Flatten, Square, Slice<3, 20>, Linear<17, 1>>> == 2);
  // The first copy cuts the input into positions, and the second makes the output flat.
  using Back = Seq<Permute<1, 0>, Tanh, Permute<1, 0>>;
  STATIC_REQUIRE(stages<Seq<Input<3, 32>, Square, Back, Square>> == 4);
}

TEST_CASE("a frozen trunk has no backward pass, and keeps nothing for one") {
  using Tuned = Seq<Frozen<Seq<Block, Block, Block, Block>>, Square>;
  STATIC_REQUIRE(stages<Tuned, Gradients::of_weights> == 5 + 1);
  STATIC_REQUIRE(Run<Tuned, Gradients::of_weights>::room == 5 * block);
}
