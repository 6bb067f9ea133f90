// The compile-time errors that show numbers or names. Each is a small template, so that the
// compiler prints its arguments; whoever instantiates one guards the rest with `if constexpr`.
#pragma once

#include <cstddef>

#include <typenet/core/name.hpp>

namespace typenet::compile_error {

template <std::size_t... Position>
struct AtLayer;
template <std::size_t... Sizes>
struct Expected;
template <std::size_t... Sizes>
struct Given;
template <Literal Name>
struct Called;

template <class...>
inline constexpr bool never = false;

template <class... Facts>
struct LayerWidth {
  static_assert(never<Facts...>,
                "this layer does not take the width that the layer before it gives");
};

template <class... Facts>
struct BranchWidth {
  static_assert(never<Facts...>,
                "the branches of this layer differ in width or shape, so they cannot be joined");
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
struct TooManyAxes {
  static_assert(never<Facts...>, "a row has at most four axes");
};

template <class... Facts>
struct UnknownName {
  static_assert(never<Facts...>, "no Keep or Port before this layer has this name");
};

template <class... Facts>
struct NotAPort {
  static_assert(never<Facts...>, "each argument of Inputs is a Port, with a name and a shape");
};

template <class... Facts>
struct PortWidth {
  static_assert(never<Facts...>, "this port takes another number of values");
};

template <class... Facts>
struct PortCount {
  static_assert(never<Facts...>,
                "a model takes one whole row, or one argument for each port of its Inputs");
};

template <class... Facts>
struct EmptyPart {
  static_assert(never<Facts...>, "no tensor's name begins with this name and a dot");
};

template <class... Facts>
struct DuplicatePort {
  static_assert(never<Facts...>, "two ports of these Inputs have the same name");
};

template <class... Facts>
struct NoSuchBranch {
  static_assert(never<Facts...>,
                "the branches of a Combine are in<0>, in<1> and so on, and there are at most 62");
};

template <class... Facts>
struct UnknownLayer {
  static_assert(never<Facts...>, "the network has no Keep and no layer of this name");
};

template <class... Facts>
struct UnknownOutput {
  static_assert(never<Facts...>, "the network does not end in Outputs with this name");
};

template <class... Facts>
struct PartsDiffer {
  static_assert(
      never<Facts...>,
      "this tensor has no counterpart of the same name, shape and kind in the other part");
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
struct UnknownWidth {
  static_assert(never<Facts...>, "no layer states the input's width: begin with Input<N>");
};

template <class... Facts>
struct InputWidth {
  static_assert(never<Facts...>, "the row's width is not the network's number of inputs");
};

template <class... Facts>
struct OutputWidth {
  static_assert(never<Facts...>, "the row's width is not the network's number of outputs");
};

template <class... Facts>
struct TargetWidth {
  static_assert(never<Facts...>, "the target's width is not the network's number of outputs");
};

template <class... Facts>
struct RowCount {
  static_assert(never<Facts...>, "the ranges hold different numbers of rows");
};

template <class... Facts>
struct ValueCount {
  static_assert(never<Facts...>, "the number of values is not the size of what they are to fill");
};

template <class... Facts>
struct ValueType {
  static_assert(never<Facts...>,
                "rows are a contiguous range of the model's number type, or of arrays of it");
};

template <class... Facts>
struct LabelsAreIntegers {
  static_assert(never<Facts...>,
                "class labels are integers, and real targets are one probability for each class");
};

template <class... Facts>
struct ReadOnly {
  static_assert(never<Facts...>, "results cannot be written to const rows");
};

template <class... Facts>
struct UnknownTensor {
  static_assert(never<Facts...>, "the network has no tensor of this name");
};

template <class... Facts>
struct DuplicateTensor {
  static_assert(never<Facts...>, "two tensors have this name");
};

template <class... Facts>
struct NumberType {
  static_assert(never<Facts...>, "a model's number type is float, double or BFloat16");
};

template <class... Facts>
struct NotAModel {
  static_assert(
      never<Facts...>,
      "this takes a model, which has weights: for a network Net, make a Model<Net> first");
};

template <class... Facts>
struct ConstModel {
  static_assert(
      never<Facts...>,
      "this changes the model, so the model cannot be const or embedded: copy it to a Model first");
};

template <class... Facts>
struct UntrainableType {
  static_assert(never<Facts...>,
                "a BFloat16 model cannot be trained: train a float one, and convert it");
};

template <class... Facts>
struct TrainerArguments {
  static_assert(
      never<Facts...>,
      "a Trainer takes a model, then a loss such as MSE{}, then an optimiser such as Adam{}");
};

template <class... Facts>
struct MissingLoss {
  static_assert(
      never<Facts...>,
      "this trainer has no loss: make it as Trainer{model, loss, optimizer}, or use backward_from");
};

template <class... Facts>
struct NoSlope {
  static_assert(never<Facts...>,
                "Step has no slope, nor has ArgMax or a comparison, so some weights get no "
                "gradient: use Sigmoid, PerceptronRule or Frozen");
};

template <class... Facts>
struct RuleNeedsThreshold {
  static_assert(never<Facts...>, "this rule trains one Linear and Step, after any scaling layers");
};

template <class... Facts>
struct ScaledNeedsRescale {
  static_assert(never<Facts...>,
                "Scaled takes a regression loss, and a network that ends in Rescale on one axis");
};

template <class... Facts>
struct NotOneOfMany {
  static_assert(never<Facts...>,
                "CrossEntropy chooses one of several outputs: after Sigmoid or on one output, use "
                "BinaryCrossEntropy");
};

template <class... Facts>
struct NotOneRowOfClasses {
  static_assert(never<Facts...>,
                "CrossEntropy chooses one class for each row, so the output has one axis: end in "
                "Flatten if all its values are the classes");
};

template <class... Facts>
struct TakesLogits {
  static_assert(never<Facts...>,
                "this loss takes logits, but some outputs are probabilities: make Sigmoid or "
                "Softmax the last layer, or leave it out");
};

template <class... Facts>
struct NotIndependent {
  static_assert(never<Facts...>,
                "BinaryCrossEntropy takes each output alone: after a softmax, use CrossEntropy");
};

}  // namespace typenet::compile_error
