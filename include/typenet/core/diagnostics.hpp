// The compile-time errors that show numbers or names. Each is a small template, so that the
// compiler prints its arguments; whoever instantiates one guards the rest with `if constexpr`.
#pragma once

#include <cstddef>

#include <typenet/core/name.hpp>

namespace typenet::compile_error {

template <std::size_t... Position>
struct AtLayer;
template <std::size_t Width>
struct Expected;
template <std::size_t Width>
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
  static_assert(never<Facts...>, "the two branches of this Residual or Gated differ in width");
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
struct NoSlope {
  static_assert(
      never<Facts...>,
      "Step has no slope, so no gradient passes through it: use Sigmoid, or PerceptronRule");
};

template <class... Facts>
struct RuleNeedsThreshold {
  static_assert(never<Facts...>, "this rule trains one Linear and Step, after any scaling layers");
};

template <class... Facts>
struct ScaledNeedsRescale {
  static_assert(never<Facts...>,
                "Scaled takes a regression loss, and a network that ends in Rescale");
};

template <class... Facts>
struct NotOneOfMany {
  static_assert(never<Facts...>,
                "CrossEntropy chooses one of several outputs: after Sigmoid or on one output, use "
                "BinaryCrossEntropy");
};

template <class... Facts>
struct NotIndependent {
  static_assert(never<Facts...>,
                "BinaryCrossEntropy takes each output alone: after a softmax, use CrossEntropy");
};

}  // namespace typenet::compile_error
