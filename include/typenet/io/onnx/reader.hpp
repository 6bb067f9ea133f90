// The network in an ONNX file, read without knowing its type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/onnx/graph.hpp>
#include <typenet/io/onnx/lower.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Network {
  std::int64_t inputs = 0;
  Layers layers;
  std::set<std::string> data_files;
};

/// Whether the width of the input follows from these layers.
inline bool states_width(const Layers& layers) {
  for (const Layer& layer : layers) {
    if (layer.name == "Slice") return false;
    if (layer.name == "Linear" || layer.is_norm() || layer.is_scaling()) return true;
    if (!layer.branches.empty()) return std::ranges::all_of(layer.branches, states_width);
  }
  return false;
}

inline std::string spell(const Network& network) {
  std::vector<std::string> layers = spell_each(network.layers);
  if (!states_width(network.layers))
    layers.insert(layers.begin(), join({"Input<", network.inputs, ">"}));
  return spell_template("Seq", layers);
}

inline std::string stop_at(std::string_view name) {
  return join({"{.output = ", quote(name), "}"});
}

/// Where no step has settled the width, a row is all but the first dimension.
inline void settle_width(Step& input) {
  const Shape& shape = input.operands[0].shape;
  if (input.width == 0) input.width = count_of(std::span{shape}.subspan(shape.size() > 1 ? 1 : 0));
  if (input.width % any_size == 0) refuse({"the file does not give the width of ", input.label});
}

inline Network lower(OnnxFile& file, const Step& last) {
  const Step* first = &last;
  while (first->dominator != nullptr) first = first->dominator;
  if (!first->fault.empty()) refuse({first->label, " cannot be expressed: ", first->fault});
  Step& input = *first->input;
  settle_width(input);
  Lowering lowering{file};
  try {
    return {input.width, lowering.chain(&input, &last), file.data_files()};
  } catch (const Error& error) {
    std::string message = error.what();
    const Step* reached = lowering.reached();
    if (!last.fault.empty() && reached != last.dominator)
      message += join({". Nor can ", last.label, ": ", last.fault});
    if (reached != nullptr && reached != &input)
      message += ". To load what comes before, pass " + stop_at(reached->name);
    refuse({message});
  }
}

/// The network up to the value `output`, or else up to the one output that the graph computes.
inline Network read_network(const Source& source, std::string_view output) {
  OnnxFile file{source};
  Graph graph{file};
  if (!output.empty()) {
    const Step* step = graph.value(output).step;
    if (step == nullptr) refuse({quote(output), " is a constant"});
    return lower(file, *step);
  }
  std::vector<std::string> choices;
  std::set<const Step*> computed;
  const Step* last = nullptr;
  for (const std::string_view name : graph.outputs()) {
    const Step* step = graph.value(name).step;
    if (step == nullptr) continue;
    if (step != step->input && computed.insert(step).second) choices.push_back(stop_at(name));
    if (last == nullptr || last == last->input || (last->fault.empty() && !step->fault.empty()))
      last = step;
  }
  if (last == nullptr) refuse({"no output depends on an input"});
  if (last->fault.empty() && choices.size() > 1)
    refuse({"the graph has several outputs; pass one of ", spell_list(choices)});
  return lower(file, *last);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
