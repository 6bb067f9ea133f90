// The operators that each map directly to a layer: matrix products, softmax and the norms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <typenet/io/onnx/elementwise.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A copy of a constant input that has one value, or one for each of `width` features.
inline Array feature_tensor(OnnxNode& node, std::size_t index, std::int64_t width) {
  const Numbers& numbers = node.numbers(index);
  const Value& value = node.input(index);
  if (value.from_open_shape ||
      (numbers.size() != 1 && (std::ssize(numbers) != width || value.shape.back() == 1))) {
    refuse({"its input ", index, " has the shape ", value.shape, " for ", width, " features"});
  }
  node.file.spend(numbers.size());
  return {{width}, numbers};
}

inline void scale(Numbers& numbers, double factor) {
  for (double& number : numbers) number *= factor;
}

/// Makes a `Linear` step from input 0 times the constant matrix in input 1. If `biased` is true,
/// input 2 is its bias.
inline Value multiply(OnnxNode& node, bool biased) {
  const Value& matrix = node.input(1);
  if (!matrix.is_spelled_out() || matrix.rank() != 2 || matrix.numbers->empty() ||
      matrix.from_open_shape || node.integer("transA", 0) != 0) {
    refuse({"it is not rows times a constant matrix"});
  }
  const Numbers& numbers = *matrix.numbers;
  const bool by_output = node.integer("transB", 0) != 0;
  const double alpha = node.real("alpha", 1);
  const std::int64_t in = matrix.shape[by_output ? 1 : 0];
  const std::int64_t out = matrix.shape[by_output ? 0 : 1];
  Value& x = node.input(0);
  if (const std::int64_t width = expect_row(x, x.rank() - 1, x.rank(), in); width != in) {
    refuse({"its matrix takes ", in, " features, and its input has ", width});
  }
  Shape shape = x.shape;
  shape.back() = out;
  Step*& product = node.steps.products[{x.step, &numbers, by_output, alpha}];
  if (product != nullptr && !biased) return {shape, product, nullptr, x.element};

  Layer layer{"Linear", {std::to_string(in), std::to_string(out)}};
  node.file.spend(numbers.size());
  layer.tensors["weight"] = {
      {out, in}, by_output ? numbers : transposed(numbers, static_cast<std::size_t>(in))};
  scale(layer.tensors["weight"].values, alpha);
  if (biased) {
    if (broadcast({1, out}, node.input(2).shape) != Shape{1, out})
      refuse({"its bias differs from row to row"});
    layer.tensors["bias"] = feature_tensor(node, 2, out);
    scale(layer.tensors["bias"].values, node.real("beta", 1));
  } else {
    layer.arguments.emplace_back("NoBias");
  }
  Value result = node.add_step(std::move(layer), x, std::move(shape), out);
  if (!biased) product = result.step;
  return result;
}

/// Reads Gemm or MatMul. Input 2 need not be a constant bias: tf2onnx merges any Add after a MatMul
/// into a Gemm, even one that adds computed rows.
inline Values read_linear(OnnxNode& node) {
  if (!node.has_input(2) || node.input(2).step == nullptr)
    return {multiply(node, node.has_input(2))};
  Value term = node.input(2);
  if (const double beta = node.real("beta", 1); beta != 1)
    term = apply(node, "x * a", {term, constant_value({}, {beta})});
  return {apply(node, "x + a", {multiply(node, false), term})};
}

/// Before opset 13, Softmax and LogSoftmax work on all the dimensions from their axis on.
inline Values read_softmax(OnnxNode& node) {
  Value& x = node.input(0);
  const bool flattens = node.file.opset() < 13;
  const std::int64_t axis = node.axis(flattens ? 1 : -1);
  const std::int64_t width = expect_row(x, axis, flattens ? x.rank() : axis + 1);
  return {node.add_step({std::string{node.operation}}, x, x.shape, width)};
}

inline Layer norm_layer(std::string name, std::int64_t width, double eps) {
  Layer layer{std::move(name), {std::to_string(width)}};
  if (layer.name == "RMSNorm" || !same_float(eps, layer.default_eps()))
    layer.arguments.push_back(spell_constant(eps));
  return layer;
}

/// `tensors` names the inputs after the first. Only a bias may be absent.
inline Values read_norm(OnnxNode& node, std::string name, std::int64_t first, std::int64_t last,
                        std::initializer_list<const char*> tensors) {
  Value& x = node.input(0);
  const bool shows_width = node.numbers(1).size() > 1;
  const std::int64_t width =
      expect_row(x, first, last, shows_width ? node.input(1).shape.back() : 0);
  const double eps = node.real("epsilon", 1e-5);
  if (eps < 0) refuse({"its epsilon is negative"});
  if (const std::int64_t type = node.integer("stash_type", float32.code);
      type != float32.code && type != float64.code) {
    refuse({"it computes in a type of less precision"});
  }
  Layer layer = norm_layer(std::move(name), width, eps);
  for (std::size_t index = 1; const std::string_view tensor : tensors) {
    if (node.has_input(index) || tensor != "bias")
      layer.tensors.emplace(tensor, feature_tensor(node, index, width));
    ++index;
  }
  return {node.add_step(std::move(layer), x, x.shape, width)};
}

inline Values read_batch_norm(OnnxNode& node) {
  if (node.integer("training_mode", 0) != 0 || node.outputs > 1)
    refuse({"it is in training mode; call model.eval() before exporting"});
  return read_norm(node, "BatchNorm", 1, 2, {"weight", "bias", "running_mean", "running_var"});
}

inline Values read_layer_norm(OnnxNode& node) {
  return read_norm(node, "LayerNorm", node.axis(-1), node.input(0).rank(), {"weight", "bias"});
}

inline Values read_rms_norm(OnnxNode& node) {
  return read_norm(node, "RMSNorm", node.axis(-1), node.input(0).rank(), {"weight"});
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
