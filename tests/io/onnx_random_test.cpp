// Random elementwise graphs with thresholds and guards, against a plain evaluation of their nodes.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <typenet/io/onnx.hpp>

#include "io/files.hpp"
#include "io/onnx_file.hpp"

namespace random_graphs {
namespace {

namespace io = typenet::detail::io;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr std::array comparisons{"Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Equal"};

// Node 0 is the input, and the last node is the output.
struct PlainNode {
  std::string operation;
  std::vector<std::size_t> inputs{};
  float number = 0;  // of a Constant
};
using PlainGraph = std::vector<PlainNode>;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_{seed} {}

  PlainGraph graph() {
    nodes_ = {{"Input"}};
    rows_ = {0};
    for (std::size_t steps = 1 + below(4); steps > 0; --steps) rows_.push_back(step());
    return nodes_;
  }

  // The same graph with one comparison or constant changed, if it has any.
  PlainGraph mutated(PlainGraph graph) {
    const std::size_t start = below(graph.size());
    for (std::size_t i = 0; i < graph.size(); ++i) {
      PlainNode& node = graph[(start + i) % graph.size()];
      if (node.operation == "Constant") {
        node.number = std::nextafter(node.number, pick(std::array{-infinite, infinite}));
        break;
      }
      if (std::ranges::count(comparisons, node.operation) > 0) {
        node.operation = pick(comparisons);
        break;
      }
    }
    return graph;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  template <class List>
  typename List::value_type pick(const List& list) {
    return list[below(list.size())];
  }

  std::size_t add(PlainNode node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  std::size_t bound() {
    constexpr std::array numbers{0.F,  0.F,  0.F,   1.F,           -1.F,     1e-6F,    -999.F,
                                 0.1F, 20.F, 1e20F, 3.4028235e38F, infinite, -infinite};
    return add({"Constant", {}, pick(numbers)});
  }

  // A power of two, so that a threshold after it does not depend on how it is rounded.
  std::size_t factor() { return add({"Constant", {}, pick(std::array{2.F, 0.5F, -1.F, -4.F})}); }
  std::size_t operand() { return below(2) == 0 ? bound() : pick(rows_); }

  std::size_t condition() {
    const std::size_t first = add({pick(comparisons), {rows_.back(), operand()}});
    switch (below(6)) {
      case 0:
        return add({"Not", {first}});
      case 1:
        return add({pick(std::array{"And", "Or"}), {first, condition()}});
      default:
        return first;
    }
  }

  std::size_t step() {
    const std::size_t u = rows_.back();
    switch (below(9)) {
      case 0:
        return add({pick(std::array{"Relu", "Log", "Sqrt", "Tanh", "Abs", "Neg"}), {u}});
      case 1:
        return add({pick(std::array{"Min", "Max"}), {u, operand()}});
      case 2:
        return add({"Clip", {u, bound(), bound()}});
      case 3:
        return add({pick(std::array{"Add", "Sub"}), {u, operand()}});
      case 4:
        return add({pick(std::array{"Mul", "Div"}), {u, below(2) == 0 ? factor() : pick(rows_)}});
      case 5:
        return add({"Mul", {add({"Cast", {condition()}}), u}});
      case 6:
        return add({"Where", {condition(), u, add({"Mul", {u, factor()}})}});
      case 7:
        return add({"Where", {condition(), operand(), u}});
      default:
        return add({"Where", {condition(), u, operand()}});
    }
  }

  std::mt19937 random_;
  PlainGraph nodes_;
  std::vector<std::size_t> rows_;  // the nodes that give reals for each row
};

std::string file_of(const PlainGraph& graph) {
  const auto name = [](std::size_t i) { return i == 0 ? "x" : std::to_string(i); };
  OnnxGraph file;
  for (std::size_t i = 1; i < graph.size(); ++i) {
    const auto& [operation, inputs, number] = graph[i];
    std::vector<std::string> names(inputs.size());
    std::ranges::transform(inputs, names.begin(), name);
    if (operation == "Constant") {
      file.constant(name(i), {}, {number});
    } else if (operation == "Cast") {
      file.node(name(i), operation, names, {{"to", OnnxGraph::float32}});
    } else {
      file.node(name(i), operation, names);
    }
  }
  return file.str();
}

// One operator, as the ONNX standard defines it.
float operate(const std::string& operation, float a, float b, float c) {
  const auto lesser = [](float p, float q) { return p < q || std::isnan(p) ? p : q; };
  const auto greater = [](float p, float q) { return p > q || std::isnan(p) ? p : q; };
  if (operation == "Add") return a + b;
  if (operation == "Sub") return a - b;
  if (operation == "Mul") return a * b;
  if (operation == "Div") return a / b;
  if (operation == "Neg") return -a;
  if (operation == "Abs") return std::abs(a);
  if (operation == "Log") return std::log(a);
  if (operation == "Sqrt") return std::sqrt(a);
  if (operation == "Tanh") return static_cast<float>(std::tanh(double{a}));
  if (operation == "Relu") return greater(a, 0);
  if (operation == "Min") return lesser(a, b);
  if (operation == "Max") return greater(a, b);
  if (operation == "Clip") return lesser(greater(a, b), c);
  if (operation == "Where") return a != 0 ? b : c;
  if (operation == "Cast") return a;
  if (operation == "Not") return a == 0 ? 1 : 0;
  if (operation == "And") return a != 0 && b != 0 ? 1 : 0;
  if (operation == "Or") return a != 0 || b != 0 ? 1 : 0;
  const bool holds = (operation.starts_with("Less") && a < b) ||
                     (operation.starts_with("Greater") && a > b) ||
                     (operation.ends_with("Equal") && a == b);
  return holds ? 1 : 0;
}

// None where the result depends on the sign of a zero, which ONNX leaves open for Min and Max.
std::optional<float> run_graph(const PlainGraph& graph, float x) {
  std::vector<float> results{x};
  for (std::size_t i = 1; i < graph.size(); ++i) {
    const auto& [operation, inputs, number] = graph[i];
    std::array<float, 3> v{};
    for (std::size_t k = 0; k < inputs.size(); ++k) v.at(k) = results[inputs[k]];
    if (operation == "Div" && v[1] == 0 && v[0] != 0) return std::nullopt;
    results.push_back(operation == "Constant" ? number : operate(operation, v[0], v[1], v[2]));
  }
  return results.back();
}

float run_formula(const io::Formula& formula, float x) {
  if (formula.kind == io::Formula::variable) return x;
  if (formula.kind == io::Formula::constant) return static_cast<float>(formula.values[0]);
  std::array<double, 3> v{};
  for (std::size_t k = 0; k < formula.operands.size(); ++k)
    v.at(k) = run_formula(formula.operands[k], x);
  return static_cast<float>(formula.primitive->apply(v));
}

// What a float model of a printed type gives, with the tensors that it loaded.
float run_type(const io::Layers& layers, const io::Tensors& tensors, float x) {
  for (const io::Layer& layer : layers) {
    const auto own = [&](const char* name) {
      return static_cast<float>(tensors.at(layer.path + name).values[0]);
    };
    if (layer.name == "Standardize") {
      x = (x - own("mean")) / own("std");
    } else if (layer.name == "Rescale") {
      x = std::fma(x, own("scale"), own("shift"));
    } else {
      x = run_formula(io::formula_of(layer).value(), x);  // NOLINT(*-unchecked-optional-access)
    }
  }
  return x;
}

// Each constant and its two neighbours, zero, some plain numbers, both infinities and NaN.
std::vector<float> critical_points(const PlainGraph& graph) {
  std::vector<float> points{0, 0.3F, -2.5F, 7, infinite, -infinite, not_a_number};
  for (const PlainNode& node : graph) {
    if (node.operation != "Constant") continue;
    points.insert(points.end(), {node.number, std::nextafter(node.number, infinite),
                                 std::nextafter(node.number, -infinite)});
  }
  return points;
}

// None if the file does not load into the type. Else the inputs at which the two differ.
std::optional<std::vector<float>> differences(const PlainGraph& graph, const std::string& type) {
  io::Tensors tensors;
  try {
    tensors = io::match_network(io::read_network(bytes(file_of(graph)), ""), io::parse_layers(type),
                                4, io::float32);
  } catch (const typenet::Error&) {
    return std::nullopt;
  }
  const io::Layers layers = io::parse_layers(type);
  std::vector<float> points = critical_points(graph);
  std::erase_if(points, [&](float x) {
    const std::optional<float> expected = run_graph(graph, x);
    const float got = run_type(layers, tensors, x);
    return !expected || got == *expected || (std::isnan(got) && std::isnan(*expected)) ||
           std::abs(got / *expected - 1) < 1e-6F;
  });
  return points;
}

}  // namespace

TEST_CASE("a random graph loads into its printed type, and a changed one only if it is the same") {
  constexpr unsigned graphs = 1000;
  const std::vector<float> nowhere;
  unsigned refused = 0;
  for (unsigned seed = 0; seed < graphs; ++seed) {
    Generator generator{seed};
    const PlainGraph graph = generator.graph();
    const std::string type = typenet::onnx_type(bytes(file_of(graph)));
    CAPTURE(seed, type);
    CHECK(differences(graph, type).value_or(critical_points(graph)) == nowhere);

    const auto changed = differences(generator.mutated(graph), type);
    CHECK(changed.value_or(nowhere) == nowhere);
    refused += changed ? 0U : 1U;
  }
  CHECK(refused > graphs / 2);
}

}  // namespace random_graphs
