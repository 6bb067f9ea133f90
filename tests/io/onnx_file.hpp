// ONNX files put together by hand. The field numbers are those of onnx.proto.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <protozero/pbf_writer.hpp>

#include <typenet/io/onnx.hpp>

// A graph from the input "x" to the result of its last node.
class OnnxGraph {
 public:
  using Sizes = std::vector<std::int64_t>;

  enum Type { float32 = 1, int64 = 7, boolean = 9, float16 = 10, float64 = 11 };

  // A size of 0 is left open.
  explicit OnnxGraph(const Sizes& shape = {0, 4}, Type element = float32) {
    input("x", shape, element);
  }

  OnnxGraph& opset(std::int64_t version) {
    opset_ = version;
    return *this;
  }

  OnnxGraph& input(const std::string& name, const Sizes& shape, Type element = float32) {
    Writer graph{graph_};
    Writer info{graph, 11};
    info.add_string(1, name);
    Writer type{info, 2};
    Writer tensor{type, 1};
    tensor.add_int32(1, element);
    Writer dimensions{tensor, 2};
    for (const std::int64_t size : shape) Writer{dimensions, 1}.add_int64(1, size);
    return *this;
  }

  OnnxGraph& output(const std::string& name) {
    Writer graph{graph_};
    Writer{graph, 12}.add_string(1, name);
    return *this;
  }

  OnnxGraph& constant(const std::string& name, const Sizes& shape,
                      const std::vector<float>& numbers) {
    Writer graph{graph_};
    Writer tensor{graph, 5};
    tensor.add_packed_int64(1, shape.begin(), shape.end());
    tensor.add_int32(2, 1);
    tensor.add_packed_float(4, numbers.begin(), numbers.end());
    tensor.add_string(8, name);
    return *this;
  }

  OnnxGraph& double_constant(const std::string& name, double number) {
    Writer graph{graph_};
    Writer tensor{graph, 5};
    tensor.add_int32(2, float64);
    tensor.add_double(10, number);
    tensor.add_string(8, name);
    return *this;
  }

  OnnxGraph& node(const std::string& result, const std::string& operation,
                  const std::vector<std::string>& inputs,
                  const std::map<std::string, std::int64_t>& attributes = {}) {
    Writer graph{graph_};
    Writer node{graph, 1};
    for (const std::string& name : inputs) node.add_string(1, name);
    node.add_string(2, last_ = result);
    node.add_string(4, operation);
    for (const auto& [name, value] : attributes) {
      Writer attribute{node, 5};
      attribute.add_string(1, name);
      attribute.add_int64(3, value);
    }
    return *this;
  }

  std::string str() const {
    std::string bytes;
    Writer model{bytes};
    model.add_int64(1, 8);
    model.add_message(7, OnnxGraph{*this}.output(last_).graph_);
    Writer{model, 8}.add_int64(2, opset_);
    return bytes;
  }

 private:
  using Writer = protozero::pbf_writer;

  std::string graph_, last_;
  std::int64_t opset_ = 17;
};

// The type, or the message of the Error.
inline std::string type_of(const OnnxGraph& graph, const typenet::OnnxOptions& options = {}) {
  try {
    const std::string file = graph.str();
    return typenet::onnx_type(std::as_bytes(std::span{file}), options);
  } catch (const typenet::Error& error) {
    return error.what();
  }
}
