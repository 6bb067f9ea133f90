// The compile-time errors that show numbers or names. Each is a small template, so that the
// compiler prints its arguments; whoever instantiates one guards the rest with `if constexpr`.
// Those for a mistake in the network itself are in layer/errors.hpp.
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
