// ONNX Runtime, with fixed shapes, every optimisation, and inputs and outputs in place.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <onnxruntime_cxx_api.h>

#include "../contestant.hpp"

namespace bench {
namespace {

// The graph is written as protobuf, with the field numbers of onnx.proto.
std::string varint(std::size_t value) {
  return value < 128 ? std::string(1, static_cast<char>(value))
                     : static_cast<char>(value | 128) + varint(value >> 7);
}
std::string field(std::size_t id, std::size_t value) { return varint(id << 3) + varint(value); }
std::string field(std::size_t id, const std::string& bytes) {
  return varint(id << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string initializer(const std::string& name, const std::string& dimensions,
                        const std::vector<float>& values) {
  const std::string bytes(reinterpret_cast<const char*>(values.data()),
                          values.size() * sizeof(float));
  return field(5, dimensions + field(2, 1) + field(8, name) + field(9, bytes));
}

std::string value_info(const std::string& name, std::size_t height, std::size_t width) {
  const std::string shape = field(1, field(1, height)) + field(1, field(1, width));
  return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)));
}

std::string onnx_model(const Problem& problem, std::size_t block) {
  constexpr std::array operators{"Identity", "Relu", "Tanh", "Sigmoid", "Elu"};
  const Shape& shape = problem.shape;
  const std::string transposed = field(5, field(1, "transB") + field(3, 1) + field(20, 2));
  std::string graph = field(2, "net");
  std::string x = "x";
  for (std::size_t i = 0; i < shape.layers; ++i) {
    const std::string id = std::to_string(i);
    const std::string y = i + 1 == shape.layers ? "y" : "y" + id;
    const bool activated = shape.after(i) != Function::identity;
    const std::string sum = activated ? "sum" + id : y;
    const std::string outputs = field(1, shape.widths[i + 1]);
    graph += initializer("w" + id, outputs + field(1, shape.widths[i]), problem.layers[i].weight);
    graph += initializer("b" + id, outputs, problem.layers[i].bias);
    graph += field(1, field(1, x) + field(1, "w" + id) + field(1, "b" + id) + field(2, sum) +
                          field(4, "Gemm") + transposed);
    if (activated) {
      const char* name = operators[static_cast<std::size_t>(shape.after(i))];
      graph += field(1, field(1, sum) + field(2, y) + field(4, name));
    }
    x = y;
  }
  graph += field(11, value_info("x", block, shape.inputs()));
  graph += field(12, value_info("y", block, shape.outputs()));
  return field(1, 8) + field(7, graph) + field(8, field(2, 17));
}

Ort::Session open(const std::string& model) {
  static const Ort::Env environment{ORT_LOGGING_LEVEL_ERROR};
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetGraphOptimizationLevel(ORT_ENABLE_ALL);
  return {environment, model.data(), model.size(), options};
}

/// A tensor over each block of the rows.
std::vector<Ort::Value> blocks_of(const float* values, std::size_t block, std::size_t width) {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  const std::array shape{static_cast<std::int64_t>(block), static_cast<std::int64_t>(width)};
  std::vector<Ort::Value> tensors;
  for (std::size_t row = 0; row < rows; row += block) {
    tensors.push_back(Ort::Value::CreateTensor(memory, const_cast<float*>(values) + row * width,
                                               block * width, shape.data(), shape.size()));
  }
  return tensors;
}

Entry inference(const Problem& problem, std::size_t block) {
  struct State {
    Ort::Session session;
    std::vector<Ort::Value> inputs, outputs;
    Ort::RunOptions options;
  };
  const auto state =
      std::make_shared<State>(State{open(onnx_model(problem, block)),
                                    blocks_of(problem.inputs, block, problem.shape.inputs()),
                                    {},
                                    {}});
  return {block == 1 ? Mode::one_row : Mode::many_rows, "block of " + std::to_string(block),
          [state, block, width = problem.shape.outputs()](float* results) {
            auto& [session, inputs, outputs, options] = *state;
            if (outputs.empty()) outputs = blocks_of(results, block, width);
            const char* x = "x";
            const char* y = "y";
            for (std::size_t i = 0; i < inputs.size(); ++i) {
              session.Run(options, &x, &inputs[i], 1, &y, &outputs[i], 1);
            }
          }};
}

}  // namespace
}  // namespace bench

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench;
  contestant = {"ONNX Runtime " + Ort::GetVersionString(),
                Role::peer,
                {inference(problem, 1), inference(problem, 256), inference(problem, rows)}};
}
