// Follows an ONNX graph from its inputs, node by node.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/onnx/arranging.hpp>
#include <typenet/io/onnx/cast.hpp>
#include <typenet/io/onnx/dense.hpp>
#include <typenet/io/onnx/elementwise.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Operator {
  std::string_view name;
  Values (*read)(OnnxNode&);
};

inline constexpr auto operators = std::to_array<Operator>({
    {"Gemm", read_linear},
    {"MatMul", read_linear},
    {"BatchNormalization", read_batch_norm},
    {"LayerNormalization", read_layer_norm},
    {"RMSNormalization", read_rms_norm},
    {"Softmax", read_softmax},
    {"LogSoftmax", read_softmax},
    {"Gelu", read_gelu},
    {"Pow", read_power},
    {"Clip", read_clip},
    {"ReduceMean", read_mean},
    {"Scaler", read_scaler},
    {"Identity", read_identity},
    {"ZipMap", read_identity},
    {"Dropout", read_dropout},
    {"Constant", read_constant},
    {"ConstantOfShape", read_constant_of_shape},
    {"Shape", read_shape},
    {"Cast", read_cast},
    {"CastLike", read_cast},
    {"Flatten", read_flatten},
    {"Reshape", read_reshape},
    {"Expand", read_expand},
    {"Squeeze", read_squeeze},
    {"Unsqueeze", read_unsqueeze},
    {"Transpose", read_transpose},
    {"Concat", read_concat},
    {"Slice", read_slice},
    {"Split", read_split},
    {"Gather", read_gather},
});

/// Reads every node of a graph into steps. A node that typenet cannot express becomes a step with a
/// `fault`, which is an error only if the requested output depends on it.
class Graph {
 public:
  explicit Graph(OnnxFile& file) : file_{file} {
    const Message& graph = file.graph();
    for (const Message& tensor :
         graph.children(field::graph::initializer, 4 * most_nodes, "initializers")) {
      const std::string_view name = tensor.text(field::tensor::name);
      if (!initializers_.emplace(name, tensor).second) refuse({quote(name), " is defined twice"});
    }
    for (const Message& output : graph.children(field::graph::output, most_nodes, "outputs")) {
      outputs_.push_back(output.text(field::value_info::name));
    }
    for (const Message& input : graph.children(field::graph::input, 4 * most_nodes, "inputs"))
      read_input(input);
    nodes_ = graph.children(field::graph::node, most_nodes, "nodes");
    for (const Message& node : nodes_) read_node(node);
  }

  const std::vector<std::string_view>& outputs() const { return outputs_; }

  /// `float64` if any rows are doubles, and otherwise `float32`.
  const Element& precision() const { return *precision_; }

  /// The operations on the way from one value to another, in the graph's order.
  std::vector<std::string_view> operations_between(std::string_view from,
                                                   std::string_view to) const {
    const auto any_in = [](const auto& names, const std::set<std::string_view>& set) {
      return std::ranges::any_of(names,
                                 [&](auto name) { return !name.empty() && set.contains(name); });
    };
    std::set<std::string_view> follow{from};
    for (const Message& node : nodes_) {
      if (!any_in(inputs_of(node), follow)) continue;
      for (const std::string_view name : outputs_of(node)) follow.insert(name);
    }
    std::set<std::string_view> needed{to};
    std::vector<std::string_view> operations;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      const auto inputs = inputs_of(nodes_[i]);
      if (!any_in(outputs_of(nodes_[i]), needed) || !any_in(inputs, follow)) continue;
      needed.insert(inputs.begin(), inputs.end());
      operations.push_back(nodes_[i].text(field::node::op_type));
    }
    std::ranges::reverse(operations);
    return operations;
  }

  /// The value of that name. An initializer is read from the file when it is first asked for.
  const Value& value(std::string_view name) {
    if (const auto found = values_.find(name); found != values_.end()) return found->second;
    const auto stored = initializers_.find(name);
    if (stored == initializers_.end()) refuse({"the graph has no value named ", quote(name)});
    return values_[name] = constant_value(file_.read(stored->second));
  }

 private:
  static std::vector<std::string_view> inputs_of(const Message& node) {
    return node.texts(field::node::input, most_nodes, "inputs to a node");
  }

  static std::vector<std::string_view> outputs_of(const Message& node) {
    return node.texts(field::node::output, most_nodes, "outputs of a node");
  }

  void define(std::string_view name, Value value) {
    if (name.empty()) return;
    file_.spend(16);
    if (value.step != nullptr && value.step->name.empty()) value.step->name = name;
    if (value.step != nullptr && value.element == &float64) precision_ = &float64;
    if (initializers_.contains(name) || !values_.emplace(name, std::move(value)).second)
      refuse({quote(name), " is defined twice"});
  }

  void read_input(const Message& input) {
    const std::string_view name = input.text(field::value_info::name);
    if (initializers_.contains(name)) return;
    const Message type = input.child(field::value_info::type).child(field::type::tensor_type);
    Value value;
    for (const Message& dimension :
         type.child(field::tensor_type::shape)
             .children(field::shape::dim, most_dimensions, "dimensions")) {
      const std::int64_t size = dimension.integer(field::dimension::dim_value);
      value.shape.push_back(size > 0 ? size : any_size);
    }
    if (!type.has(field::tensor_type::shape)) value.shape = {any_size, any_size};
    const Element* element =
        find_row(elements, &Element::code, type.integer(field::tensor_type::elem_type));
    value.element = element != nullptr ? element : &int64;
    file_.spend(64);
    value.step = steps_.add({"the input " + quote(name)});
    value.step->input = value.step;
    value.step->operands = {Value{value.shape}};
    define(name, value);
  }

  void read_node(const Message& message) {
    const auto inputs = inputs_of(message);
    const auto outputs = outputs_of(message);
    const std::string_view operation = message.text(field::node::op_type);
    const std::string_view name = message.text(field::node::name);
    OnnxNode node{file_,
                  steps_,
                  operation,
                  {join({printable(operation), " (node ",
                         quote(name.empty() && !outputs.empty() ? outputs[0] : name), ")"})}};
    const std::string_view note = message.text(field::node::doc_string);
    node.identity.unset = note == unset_note;
    node.identity.is_layer = note == unset_note || note == layer_note;
    node.attributes = message.children(field::node::attribute, 64, "attributes of a node");
    node.outputs = outputs.size();

    Step failed = node.identity;
    // A node with a faulty input passes on that first fault, and reports none of its own.
    Value fault;
    for (const std::string_view input : inputs) {
      const auto found = values_.find(input);
      if (found == values_.end() || found->second.step == nullptr) continue;
      if (fault.step == nullptr && !found->second.step->fault.empty())
        fault.step = found->second.step;
      if (failed.operands.size() < 3) failed.operands.push_back({{}, found->second.step});
    }
    Values results;
    if (fault.step == nullptr) {
      file_.spend(16 * inputs.size());
      for (const std::string_view input : inputs)
        node.inputs.push_back(input.empty() ? std::nullopt : std::optional{value(input)});
      failed.fault = "only its first result is supported";
      try {
        results = dispatch(node, message.text(field::node::domain));
      } catch (const Error& error) {
        failed.fault = error.what();
      }
      if (results.size() < outputs.size()) fault.step = steps_.add(std::move(failed));
    }
    results.resize(outputs.size(), fault);
    for (std::size_t i = 0; i < outputs.size(); ++i) define(outputs[i], std::move(results[i]));
  }

  static Values dispatch(OnnxNode& node, std::string_view domain) {
    if (!is_default_domain(domain) && domain != "ai.onnx.ml")
      refuse({"it belongs to the domain ", quote(domain)});
    if (const auto* op = find_row(operators, &Operator::name, node.operation))
      return op->read(node);
    if (const auto* op =
            find_row(elementwise_operators, &ElementwiseOperator::name, node.operation))
      return read_elementwise(node, *op);
    refuse({"typenet has no such layer"});
  }

  OnnxFile& file_;
  StepList steps_;
  std::map<std::string_view, Message> initializers_;
  std::map<std::string_view, Value> values_;
  std::vector<std::string_view> outputs_;
  std::vector<Message> nodes_;
  const Element* precision_ = &float32;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
