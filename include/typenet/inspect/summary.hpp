// The shape and size of each layer.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include <typenet/inspect/table.hpp>
#include <typenet/model/arguments.hpp>

namespace typenet::inline TYPENET_TARGET {

struct Summary {
  /// The figures of a join, such as `Residual`, include those of the layers inside, which follow
  /// it.
  struct Layer : detail::Heading {
    std::size_t inputs;
    std::size_t outputs;
    std::size_t parameters;  ///< The trained values, even if they are frozen.
    std::size_t bytes;       ///< Of all its tensors, with their padding.
    std::vector<std::size_t> input_shape;
    std::vector<std::size_t> output_shape;
  };

  std::vector<Layer> layers;
  std::size_t parameters;
  std::size_t bytes;

  friend std::ostream& operator<<(std::ostream& stream, const Summary& summary) {
    using std::to_string;
    detail::Table table{{"shape", "parameters", "bytes"}};
    for (const Layer& layer : summary.layers) {
      table.add(layer, {spell(layer.input_shape) + " -> " + spell(layer.output_shape),
                        to_string(layer.parameters), to_string(layer.bytes)});
    }
    table.rule();
    table.add({"total", "", 0}, {"", to_string(summary.parameters), to_string(summary.bytes)});
    return stream << table;
  }

 private:
  static std::string spell(const std::vector<std::size_t>& shape) {
    std::string text;
    for (const std::size_t size : shape)
      text.append(text.empty() ? "" : "x").append(std::to_string(size));
    return text;
  }
};

template <AnyModel M>
[[nodiscard]] Summary summary(const M& model) {
  Summary result{{}, M::parameter_count, model.packed().size_bytes()};
  for (const detail::OutlineEntry& layer : detail::outline<typename M::Graph>()) {
    const detail::Dimensions& input = M::Graph::table.nodes[layer.previous].shape;
    const detail::Dimensions& output = M::Graph::table.nodes[layer.node].shape;
    result.layers.push_back({layer.heading,
                             input.count(),
                             output.count(),
                             detail::values_with(protocol::Role::trained, layer.tensors),
                             detail::extent_of(layer.tensors) * sizeof(typename M::Scalar),
                             {input.begin(), input.end()},
                             {output.begin(), output.end()}});
  }
  return result;
}

// For a wrong first argument: see `detail::WrongModel`.
Summary summary(detail::WrongModel);

}  // namespace typenet::inline TYPENET_TARGET
