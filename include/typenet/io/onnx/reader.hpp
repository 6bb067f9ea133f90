// The network in an ONNX file, read without knowing its type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/onnx/graph.hpp>
#include <typenet/io/onnx/lower.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

struct Network {
  std::int64_t inputs = 0;
  Layers layers;
  std::set<std::string> data_files;
  const Element* precision = &float32;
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

/// If no step has fixed the input's width, takes the first of several dimensions as the batch, and
/// the rest as one row. Throws if the file leaves that width open.
inline void settle_width(Step& input) {
  const Shape& shape = input.operands[0].shape;
  if (input.width == 0) input.width = count_of(std::span{shape}.subspan(shape.size() > 1 ? 1 : 0));
  if (input.width % any_size == 0) refuse({"the file does not give the width of ", input.label});
}

/// Reads the network that computes one value of a graph. If that fails, the error suggests other
/// values that do load.
class NetworkReader {
 public:
  explicit NetworkReader(const Source& source) : file_{source}, graph_{file_} {}

  /// The network up to the value `output`, or else up to the one output that the graph computes.
  Network read(std::string_view output) {
    if (output.empty()) {
      const std::vector<std::string_view> outputs = computed_outputs();
      if (outputs.empty()) refuse({"no output depends on an input"});
      if (outputs.size() > 1) refuse({choose_among(outputs)});
      output = outputs[0];
    }
    if (graph_.value(output).step == nullptr) refuse({quote(output), " is a constant"});
    Attempt attempt = lower(output);
    if (attempt.network) return std::move(*attempt.network);
    const Trials trials = try_each(computed_outputs());
    refuse({attempt.fault, trials.choices.empty()
                               ? offer_inner_value(attempt.reached, output)
                               : "\nTo load an output of the graph, " + pass(trials.choices)});
  }

 private:
  struct Attempt {
    std::optional<Network> network{};
    std::string fault{};
    const Step* reached = nullptr;  // the last inner value that loads, after a fault
  };

  struct Trials {
    std::vector<std::string> choices;  // the options for the outputs that load
    std::string faults;                // a line for each of the others
    std::string offer;  // text that suggests an inner value on the way to an output that fails
  };

  static std::string pass(const std::vector<std::string>& choices) {
    return (choices.size() == 1 ? "pass " : "pass one of ") + spell_list(choices);
  }

  /// The names of the graph's outputs, without constants or duplicates. An output that is just an
  /// input passed through is listed only if there are no others.
  std::vector<std::string_view> computed_outputs() {
    std::vector<std::string_view> computed;
    std::vector<std::string_view> passed;
    std::set<const Step*> seen;
    for (const std::string_view name : graph_.outputs()) {
      const Step* step = graph_.value(name).step;
      if (step == nullptr || !seen.insert(step).second) continue;
      (step == step->input ? passed : computed).push_back(name);
    }
    return computed.empty() ? passed : computed;
  }

  Attempt lower(std::string_view output) {
    const Step& last = *graph_.value(output).step;
    const Step* first = &last;
    while (first->dominator != nullptr) first = first->dominator;
    const auto fault_of = [](const Step& step) {
      return join({step.label, " cannot be expressed: ", step.fault});
    };
    if (!first->fault.empty()) return {.fault = fault_of(*first)};
    Step& input = *first->input;
    Lowering lowering{file_};
    try {
      settle_width(input);
      return {Network{input.width, lowering.chain(&input, &last), file_.data_files(),
                      &graph_.precision()}};
    } catch (const Error& error) {
      std::string fault = error.what();
      if (!last.fault.empty() && fault != fault_of(last))
        fault += join({". Nor can ", last.label, ": ", last.fault});
      return {.fault = fault,
              .reached = lowering.reached() != &input ? lowering.reached() : nullptr};
    }
  }

  /// Each output may take as much work as a load, so only the first few are tried.
  Trials try_each(std::span<const std::string_view> outputs) {
    constexpr std::size_t most = 16;
    Trials trials;
    for (const std::string_view name : outputs.first(std::min(most, outputs.size()))) {
      file_.spend_on_trial([&] {
        const Attempt attempt = lower(name);
        if (attempt.network) return trials.choices.push_back(stop_at(name));
        trials.faults += join({"\nThe output ", quote(name), " does not load: ", attempt.fault});
        if (trials.offer.empty()) trials.offer = offer_inner_value(attempt.reached, name);
      });
    }
    if (outputs.size() > most)
      trials.faults += join({"\nThe last ", outputs.size() - most, " outputs were not tried"});
    return trials;
  }

  std::string choose_among(std::span<const std::string_view> outputs) {
    const Trials trials = try_each(outputs);
    if (trials.choices.empty())
      return "the graph has several outputs" + trials.faults + trials.offer;
    return "the graph has several outputs; " + pass(trials.choices) + trials.faults;
  }

  std::string offer_inner_value(const Step* step, std::string_view output) const {
    if (step == nullptr) return "";
    constexpr std::size_t most = 8;
    std::vector<std::string> rest;
    for (const std::string_view operation : graph_.operations_between(step->name, output)) {
      if (rest.size() <= most)
        rest.push_back(rest.size() < most ? printable(operation) : "and more");
    }
    return join({"\nThe inner value ", quote(step->name), " loads, but it is not the result: ",
                 quote(output), " comes from it through ", spell_list(rest),
                 ". If you will do that part yourself, pass ", stop_at(step->name)});
  }

  OnnxFile file_;
  Graph graph_;
};

inline Network read_network(const Source& source, std::string_view output) {
  return NetworkReader{source}.read(output);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
