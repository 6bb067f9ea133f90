// The bytes of an ONNX file for a list of layers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <protozero/pbf_writer.hpp>

#include <typenet/io/network/activation.hpp>
#include <typenet/io/onnx/schema.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Writes opset 17. Each method adds nodes, and returns the name of the value that they give.
class OnnxWriter {
 public:
  OnnxWriter(const Tensors& tensors, const Element& element)
      : tensors_{tensors}, element_{element} {}

  std::string write(const Layers& layers, std::int64_t inputs, std::int64_t outputs) {
    node("Identity", {chain(layers, "input")}, {}, "output");
    protozero::pbf_writer graph{graph_};
    graph.add_string(field::graph::name, "typenet");
    graph.add_message(field::graph::input, rows("input", inputs));
    graph.add_message(field::graph::output, rows("output", outputs));
    if (graph_.size() >= (1U << 31) - 64) refuse({"an ONNX file holds less than 2 GiB"});

    std::string bytes;
    protozero::pbf_writer model{bytes};
    model.add_int64(field::model::ir_version, 8);
    model.add_string(field::model::producer_name, "typenet");
    model.add_message(field::model::graph, graph_);
    protozero::pbf_writer{model, field::model::opset_import}.add_int64(field::opset::version, 17);
    return bytes;
  }

 private:
  struct Attribute {
    const char* name;
    double value;
    enum Type { real = 1, integer = 2, integers = 7 } type = real;
  };

  /// Whether ONNX Runtime has the operation for this type of number.
  bool runs(std::string_view operation) const {
    return !operation.empty() &&
           (element_.bits == 32 || (operation != "Softplus" && operation != "Elu"));
  }

  std::string cast(const std::string& x, const Element& to) {
    return node("Cast", {x}, {{"to", static_cast<double>(to.code), Attribute::integer}});
  }

  std::string chain(const Layers& layers, std::string x) {
    for (const Layer& next : layers) x = layer(next, x);
    return x;
  }

  std::string layer(const Layer& layer, const std::string& x) {
    const std::string& name = layer.name;
    const auto own = [&](const char* tensor) {
      return initializer(layer.path + tensor, tensors_.at(layer.path + tensor));
    };
    if (name == "Linear") {
      std::vector operands{x, own("weight")};
      if (layer.arguments.size() == 2) operands.push_back(own("bias"));
      return node("Gemm", operands, {{"transB", 1, Attribute::integer}});
    }
    if (name == "Softmax" || name == "LogSoftmax") return node(name, {x});
    if (name == "BatchNorm") {
      return node("BatchNormalization",
                  {x, own("weight"), own("bias"), own("running_mean"), own("running_var")},
                  {{"epsilon", layer.eps()}});
    }
    if (name == "LayerNorm")
      return node("LayerNormalization", {x, own("weight"), own("bias")},
                  {{"epsilon", layer.eps()}});
    if (name == "RMSNorm") {
      const std::string normed =
          formula(parse_formula("x / sqrt(mean(square(x)) + a)",
                                std::array{Formula{}, constant(layer.eps())}),
                  x);
      return node("Mul", {normed, own("weight")});
    }
    if (layer.is_scaling()) return scaling(layer, x);
    if (name == "Slice") return slice(layer, x);
    if (name == "Residual") return node("Add", {x, chain(layer.branches[0], x)});
    if (name == "Gated")
      return node("Mul", {chain(layer.branches[0], x), chain(layer.branches[1], x)});

    const auto* known = find_row(known_activations, &KnownActivation::name, name);
    if (known != nullptr && runs(known->onnx)) {
      if (known->parameters == 0) return node(known->onnx, {x});
      return node(known->onnx, {x}, {{"alpha", layer.number(0, known->defaults[0])}});
    }
    if (name == "Clamp") return node("Clip", {x, number(layer.number(0)), number(layer.number(1))});
    if (const auto function = formula_of(layer)) return formula(*function, x);
    refuse({"the layer ", spell(layer), " has no form in ONNX"});
  }

  std::string slice(const Layer& layer, const std::string& x) {
    note_ = layer_note;
    std::string result =
        node("Slice", {x, bound(layer.number(0)), bound(layer.number(1)), bound(1)});
    note_ = {};
    return result;
  }

  std::string scaling(const Layer& layer, const std::string& x) {
    const bool rescale = layer.name == "Rescale";
    const bool minmax = layer.name == "MinMax";
    const std::string first = layer.path + (rescale ? "scale" : minmax ? "min" : "mean");
    const Array& given = tensors_.at(first);
    Array second = tensors_.at(layer.path + (rescale ? "shift" : minmax ? "max" : "std"));
    for (std::size_t i = 0; i < second.values.size() && !rescale; ++i) {
      double& divisor = second.values[i];
      divisor += minmax ? -given.values[i] : given.unset ? 0 : layer.eps();
      if (divisor == 0) divisor = 1;
    }
    note_ = given.unset ? unset_note : layer_note;
    const std::string half = node(rescale ? "Mul" : "Sub", {x, initializer(first, given)});
    std::string result =
        node(rescale ? "Add" : "Div",
             {half, initializer(layer.path + (rescale ? "shift" : "divisor"), second)});
    note_ = {};
    return result;
  }

  std::string formula(const Formula& function, const std::string& x) {
    if (function.kind == Formula::variable) return x;
    if (function.kind == Formula::constant) return number(function.values[0]);
    const std::vector<Formula>& operands = function.operands;
    if (function.kind == Formula::mean)
      return node("ReduceMean", {formula(operands[0], x)}, {{"axes", 1, Attribute::integers}});
    const Primitive& primitive = *function.primitive;
    if (!runs(primitive.onnx)) return formula(parse_formula(primitive.otherwise, operands), x);
    if (primitive.compares()) return cast(condition(function, x), element_);
    if (primitive.onnx == "Erf" && element_.bits == 64) {  // ONNX Runtime has it only for floats
      return cast(node("Erf", {cast(formula(operands[0], x), float32)}), element_);
    }
    std::vector<std::string> names;
    names.reserve(operands.size());
    for (const Formula& operand : operands) {
      names.push_back(primitive.name == "where" && names.empty() ? condition(operand, x)
                                                                 : formula(operand, x));
    }
    return node(primitive.onnx, names);
  }

  /// A formula as a tensor of booleans.
  std::string condition(const Formula& function, const std::string& x) {
    if (function.primitive == nullptr || !function.primitive->compares() ||
        function.primitive->onnx.empty()) {
      return node("Not", {node("Equal", {formula(function, x), number(0)})});
    }
    return node(function.primitive->onnx,
                {formula(function.operands[0], x), formula(function.operands[1], x)});
  }

  std::string node(std::string_view operation, const std::vector<std::string>& inputs,
                   std::initializer_list<Attribute> attributes = {}, std::string output = "") {
    if (output.empty()) output = fresh(operation);
    protozero::pbf_writer graph{graph_};
    protozero::pbf_writer node{graph, field::graph::node};
    for (const std::string& input : inputs) node.add_string(field::node::input, input);
    node.add_string(field::node::output, output);
    node.add_string(field::node::op_type, std::string{operation});
    if (!note_.empty()) node.add_string(field::node::doc_string, std::string{note_});
    for (const auto& [name, value, type] : attributes) {
      protozero::pbf_writer attribute{node, field::node::attribute};
      attribute.add_string(field::attribute::name, name);
      attribute.add_int32(field::attribute::type, type);
      if (type == Attribute::real) {
        attribute.add_float(field::attribute::f, static_cast<float>(value));
      } else {
        attribute.add_int64(
            type == Attribute::integer ? field::attribute::i : field::attribute::ints,
            static_cast<std::int64_t>(value));
      }
    }
    return output;
  }

  std::string initializer(std::string name, const Array& array) {
    const Element& element = array.element->is_real() ? element_ : int64;
    protozero::pbf_writer graph{graph_};
    protozero::pbf_writer tensor{graph, field::graph::initializer};
    for (const std::int64_t size : array.shape) tensor.add_int64(field::tensor::dims, size);
    tensor.add_int32(field::tensor::data_type, element.code);
    tensor.add_string(field::tensor::name, name);
    tensor.add_bytes(field::tensor::raw_data, encode(element, array.values));
    return name;
  }

  std::string number(double value) { return initializer(fresh("number"), {{}, {value}}); }
  std::string bound(double value) { return initializer(fresh("index"), {{1}, {value}, &int64}); }
  std::string fresh(std::string_view stem) { return join({"/", stem, "_", count_++}); }

  /// The encoded ValueInfoProto of a graph input or output, with the shape ["rows", width].
  std::string rows(const char* name, std::int64_t width) const {
    std::string bytes;
    {
      protozero::pbf_writer info{bytes};
      info.add_string(field::value_info::name, name);
      protozero::pbf_writer type{info, field::value_info::type};
      protozero::pbf_writer tensor{type, field::type::tensor_type};
      tensor.add_int32(field::tensor_type::elem_type, element_.code);
      protozero::pbf_writer shape{tensor, field::tensor_type::shape};
      protozero::pbf_writer{shape, field::shape::dim}.add_string(field::dimension::dim_param,
                                                                 "rows");
      protozero::pbf_writer{shape, field::shape::dim}.add_int64(field::dimension::dim_value, width);
    }
    return bytes;
  }

  const Tensors& tensors_;
  const Element& element_;
  std::string graph_;
  int count_ = 0;
  std::string_view note_;  // the doc_string of the nodes being written
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
