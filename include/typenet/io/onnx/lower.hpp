// From the steps of a graph to a list of layers.
//
// The steps that every path from the input passes cut the graph into blocks. A block is one layer,
// or a part of one that is then joined with its neighbours.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/activation.hpp>
#include <typenet/io/onnx/norm.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Adds "x op values" to the layer before it where that lacks just this part, or else as a new
/// layer.
inline void append_scaling(Layers& layers, char op, Array values, bool is_vector) {
  Layer none;
  Layer& last = layers.empty() ? none : layers.back();
  const auto lacks = [&](std::string_view name, std::string_view tensor) {
    return last.name == name && !last.tensors.contains(tensor);
  };
  const auto start = [&](const char* name) -> Tensors& {
    return layers.emplace_back(Layer{name, {std::to_string(values.shape[0])}}).tensors;
  };

  if (op == '-') {
    start("Standardize")["mean"] = values;
  } else if (op == '/') {
    (lacks("Standardize", "std") ? last.tensors : start("Standardize"))["std"] = values;
  } else if (op == '+' && is_vector && (lacks("Linear", "bias") || lacks("LayerNorm", "bias"))) {
    std::erase(last.arguments, "NoBias");
    last.tensors["bias"] = values;
  } else if (op == '+') {
    (lacks("Rescale", "shift") ? last.tensors : start("Rescale"))["shift"] = values;
  } else if (is_vector && (last.name == "LayerNorm" || last.name == "RMSNorm") &&
             last.tensors.empty()) {
    last.tensors["weight"] = values;
  } else if (lacks("Standardize", "std") && std::ranges::count(values.values, 0) == 0) {
    for (double& value : values.values) value = 1 / value;
    last.tensors["std"] = values;
  } else {
    start("Rescale")["scale"] = values;
  }
}

/// Replaces the last two layers with a built-in activation, if one has no name and together they
/// do.
inline void join_activations(Layers& layers) {
  if (layers.size() < 2) return;
  const auto pair = std::span{layers}.last(2);
  if (pair[0].name != "Activation" && (pair[1].name != "Activation" || pair[0].is_scaling()))
    return;
  if (!formula_of(pair[0]) || !formula_of(pair[1])) return;
  if (auto both = name_activation(pair)) {
    layers.pop_back();
    layers.back() = std::move(*both);
  }
}

/// Moves the factors of a product that differ by feature into `factors`.
inline void take_factors(Formula& formula, std::vector<Numbers>& factors) {
  if (formula.values.size() > 1) factors.push_back(std::exchange(formula.values, {1}));
  if (formula.primitive == nullptr || formula.primitive->name != "*") return;
  for (Formula& operand : formula.operands) take_factors(operand, factors);
}

/// TensorFlow moves the factor of a BatchNorm into the product that ends the activation before it.
inline bool append_activation(Formula formula, std::int64_t width, Layers& layers) {
  std::vector<Numbers> factors;
  take_factors(formula, factors);
  if (has_vectors(formula)) return false;
  const Layer spelled{"Activation", {activation_argument(spell(formula))}};
  layers.push_back(name_activation({&spelled, 1}).value_or(spelled));
  for (Numbers& factor : factors) append_scaling(layers, '*', {{width}, std::move(factor)}, true);
  return true;
}

class Lowering {
 public:
  explicit Lowering(OnnxFile& file) : file_{file} {}

  /// The layers that compute `to` from `from`, which dominates it.
  Layers chain(const Step* from, const Step* to, int depth = 0) {
    if (depth > deepest_nesting / 2)
      refuse({"branches are nested more than ", deepest_nesting / 2, " deep"});
    std::vector<const Step*> path{to};
    while (path.back() != from) path.push_back(path.back()->dominator);
    std::ranges::reverse(path);
    Layers layers;
    for (std::span rest{std::as_const(path)}; rest.size() > 1;) {
      if (depth == 0 && !rest[0]->name.empty()) reached_ = rest[0];
      file_.spend(64);
      rest = rest.subspan(append_blocks(rest, layers, depth));
      join_activations(layers);
    }
    return layers;
  }

  /// After a failure, the last step that could be expressed.
  const Step* reached() const { return reached_; }

 private:
  /// Appends the block that starts at the path's first step, or two. Returns how many.
  std::size_t append_blocks(std::span<const Step* const> path, Layers& layers, int depth) {
    const Step& from = *path[0];
    const Step& to = *path[1];
    if (!to.fault.empty()) refuse({to.label, " cannot be expressed: ", to.fault});
    if (to.layer) {
      for (const auto& [name, tensor] : to.layer->tensors) file_.spend(tensor.values.size());
      layers.push_back(*to.layer);
      return 1;
    }
    if (to.row_width() == from.row_width()) {
      if (append_arithmetic(to, layers)) return 1;
      const std::optional<Formula> formula = formula_between(from, to);
      if (formula) file_.spend(32 * formula->size());  // for the time that naming it takes
      if (formula && has_mean(*formula)) {
        if (const std::size_t blocks = append_norm(path, layers)) return blocks;
      } else if (formula && append_activation(*formula, to.row_width(), layers)) {
        return 1;
      }
    }
    layers.push_back(branches(from, to, depth));
    return 1;
  }

  /// LayerNorm's centring is a block of its own, so a norm is one block or two.
  std::size_t append_norm(std::span<const Step* const> path, Layers& layers) {
    const std::int64_t width = path[0]->row_width();
    for (const std::size_t blocks : {1U, 2U}) {
      if (blocks >= path.size() || path[blocks]->row_width() != width) break;
      const auto formula = formula_between(*path[0], *path[blocks]);
      if (auto norm = formula ? name_norm(*formula, width, file_) : std::nullopt) {
        layers.push_back(std::move(*norm));
        return blocks;
      }
    }
    return 0;
  }

  /// Rows and a constant joined by one of + - * /.
  bool append_arithmetic(const Step& step, Layers& layers) {
    const char op = step.formula.size() == 5 ? step.formula[2] : ' ';
    if (std::string_view{"+-*/"}.find(op) == std::string_view::npos || step.operands.size() != 2)
      return false;
    const bool constant_first = step.operands[0].step == nullptr;
    const Value& constant = step.operands[constant_first ? 0 : 1];
    if (constant.step != nullptr || (constant_first && op == '/')) return false;

    file_.spend(constant.numbers->size());
    const Array values{{step.row_width()}, *constant.numbers, &float32, step.unset};
    if (!all_finite(values.values)) refuse({step.label, " has a constant that is not finite"});
    if (op == '/' && std::ranges::count(values.values, 0) > 0)
      refuse({step.label, " divides by zero"});
    const bool reversed = constant_first && op == '-';
    if (reversed) append_scaling(layers, '*', {values.shape, {-1}}, false);
    append_scaling(layers, reversed ? '+' : op, values,
                   constant.rank() > 0 && std::ssize(values.values) == step.row_width());
    return true;
  }

  /// The steps as one formula, unless there is a layer among them or they are too many.
  std::optional<Formula> formula_between(const Step& from, const Step& to) {
    std::size_t room = 256;
    return expand(from, to, room);
  }

  std::optional<Formula> expand(const Step& from, const Step& step, std::size_t& room) {
    if (&step == &from) return Formula{};
    if (step.formula.empty() || room == 0) return std::nullopt;
    --room;
    std::vector<Formula> operands;
    for (const Value& operand : step.operands) {
      if (operand.numbers) {
        const Numbers& numbers = *operand.numbers;
        if (!all_finite(numbers)) refuse({step.label, " has a constant that is not finite"});
        if (numbers.size() != 1 && std::ssize(numbers) != from.row_width()) return std::nullopt;
        file_.spend(numbers.size());
        operands.push_back(
            {Formula::constant, is_uniform(numbers) ? Numbers{numbers[0]} : numbers});
      } else if (auto inner = expand(from, *operand.step, room)) {
        operands.push_back(std::move(*inner));
      } else {
        return std::nullopt;
      }
    }
    Formula formula = parse_formula(step.formula, operands);
    const std::size_t size = formula.size();
    file_.spend(size);
    return size <= 512 ? std::optional{std::move(formula)} : std::nullopt;
  }

  Layer branches(const Step& from, const Step& to, int depth) {
    const Step* a = to.operands[0].step;
    const Step* b = to.operands.back().step;
    if (a != nullptr && b != nullptr && a->row_width() == b->row_width()) {
      if (to.formula == "x * a")
        return {"Gated", {}, {chain(&from, a, depth + 1), chain(&from, b, depth + 1)}};
      if (to.formula == "x + a" && (a == &from || b == &from)) {
        return {"Residual", {}, {chain(&from, a == &from ? b : a, depth + 1)}};
      }
    }
    refuse(
        {to.label,
         " cannot be expressed: it is not part of an activation, a norm, x + f(x) or f(x) * g(x)"});
  }

  OnnxFile& file_;
  const Step* reached_ = nullptr;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
