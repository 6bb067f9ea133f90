// The compile-time errors for a mistake in a network's type. core/diagnostics.hpp explains their
// form.
#pragma once

#include <typenet/core/diagnostics.hpp>

namespace typenet::compile_error {

template <class... Facts>
struct LayerWidth {
  static_assert(never<Facts...>,
                "this layer does not take the width that the layer before it gives");
};

template <class... Facts>
struct NeedsFlatten {
  static_assert(never<Facts...>,
                "this layer works along one axis of its input: to give it all the values, put "
                "Flatten before it");
};

template <class... Facts>
struct ReshapeSize {
  static_assert(never<Facts...>, "this Reshape has another number of values than its input");
};

template <class... Facts>
struct NoSuchAxis {
  static_assert(never<Facts...>,
                "this layer's input has no such axis: axes count from 0 within a row, or from -1 "
                "at the back");
};

template <class... Facts>
struct NotAPermutation {
  static_assert(never<Facts...>,
                "Permute names each axis of its input once, counting from 0 within a row");
};

template <class... Facts>
struct BranchWidth {
  static_assert(never<Facts...>,
                "the branches of this layer differ in width or shape, so they cannot be joined");
};

template <class... Facts>
struct UnknownName {
  static_assert(never<Facts...>, "no Keep or Port before this layer has this name");
};

template <class... Facts>
struct NotALayer {
  static_assert(never<Facts...>,
                "this is not a layer: a loss or an optimiser goes to the Trainer, and a layer of "
                "your own derives from protocol::Layer");
};

template <class... Facts>
struct ZeroWidth {
  static_assert(never<Facts...>, "this layer takes or gives no values, and a row has at least one");
};

template <class... Facts>
struct TooManyAxes {
  static_assert(never<Facts...>, "a row has at most four axes");
};

template <class... Facts>
struct NotAShare {
  static_assert(
      never<Facts...>,
      "Dropout's probability and BatchNorm's momentum are from 0 to 1: write 0.2 for 20%");
};

template <class... Facts>
struct MissingEps {
  static_assert(never<Facts...>,
                "RMSNorm<N, eps> needs the eps that it was trained with: nn.RMSNorm's default is "
                "1.1920929e-7 in float and 2.220446e-16 in double, Keras and T5 use 1e-6, and "
                "LLaMA 1e-6 or 1e-5");
};

template <class... Facts>
struct NegativeEps {
  static_assert(never<Facts...>, "this layer's eps is negative");
};

template <class... Facts>
struct ReversedBounds {
  static_assert(never<Facts...>,
                "this layer's first argument is its lower bound, and the second its upper");
};

template <class... Facts>
struct NotABias {
  static_assert(
      never<Facts...>,
      "the third argument of Linear is NoBias or WithBias: an activation is a layer of its own");
};

template <class... Facts>
struct WrongVariable {
  static_assert(never<Facts...>,
                "an activation is an expression in x, a loss is one in y and t, and a Combine is "
                "one in in<0>, in<1> and so on");
};

template <class... Facts>
struct NoSuchBranch {
  static_assert(never<Facts...>,
                "the branches of a Combine are in<0>, in<1> and so on, and there are at most 62");
};

template <class... Facts>
struct NotAPort {
  static_assert(never<Facts...>, "each argument of Inputs is a Port, with a name and a shape");
};

template <class... Facts>
struct DuplicatePort {
  static_assert(never<Facts...>, "two ports of these Inputs have the same name");
};

template <class... Facts>
struct UnknownWidth {
  static_assert(never<Facts...>, "no layer states the input's width: begin with Input<N>");
};

template <class... Facts>
struct DuplicateTensor {
  static_assert(never<Facts...>, "two tensors have this name");
};

}  // namespace typenet::compile_error
