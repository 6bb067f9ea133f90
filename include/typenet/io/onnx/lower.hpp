// Turns the steps of a graph into a list of layers.
//
// Some steps lie on every path from the input to the output. They cut the graph into sections,
// which this file calls blocks. A block becomes one layer, or a part of one that is then joined
// with its neighbours.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/onnx/append.hpp>
#include <typenet/io/onnx/norm.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Whether a layer gives the same result for all finite inputs, as x - x does.
inline bool ignores_input(const Layer& layer) {
  if (layer.formula) return !depends_on_input(normal_form(*layer.formula));
  return std::ranges::any_of(layer.tensors, [](const auto& entry) {
    const auto& [name, tensor] = entry;
    return (name == "weight" || name == "scale") && is_uniform(tensor.values) &&
           tensor.values[0] == 0;
  });
}

/// Refuses the constants with which the DSL cannot form a derivative, so that a type that is
/// printed always compiles. Infinity is fine as a bound, a threshold or a branch.
inline void check_constants(const Formula& formula, const Step& step) {
  const std::string_view name = formula.primitive != nullptr ? formula.primitive->name : "";
  if (std::ranges::any_of(formula.values, is_nan))
    refuse({step.label, " has a constant that is NaN"});
  for (const Formula& operand : formula.operands) {
    if ((name == "*" || name == "/") && !all_finite(operand.values))
      refuse({step.label, " has a constant that is not finite"});
    check_constants(operand, step);
  }
  if (name == "/" && std::ranges::count(formula.operands[1].values, 0) > 0)
    refuse({step.label, " divides by zero"});
}

class Lowering {
 public:
  explicit Lowering(OnnxFile& file) : file_{file} {}

  /// The layers that compute `to` from `from`. Every path from the input to `to` must pass `from`.
  Layers chain(const Step* from, const Step* to, int depth = 0) {
    if (depth > deepest_nesting / 2)
      refuse({"branches are nested more than ", deepest_nesting / 2, " deep"});
    std::vector<const Step*> path{to};
    while (path.back() != from) path.push_back(path.back()->dominator);
    std::ranges::reverse(path);
    Layers layers;
    bool varies = true;
    for (std::span rest{std::as_const(path)}; rest.size() > 1;) {
      if (depth == 0 && varies && !rest[0]->name.empty()) reached_ = rest[0];
      file_.spend(64);
      rest = rest.subspan(append_blocks(rest, layers, depth));
      join_activations(layers);
      varies = varies && !ignores_input(layers.back());
    }
    return layers;
  }

  /// After a failure, the last step that could be expressed and that varies with the input.
  const Step* reached() const { return reached_; }

 private:
  /// Appends the layers for the block from `path[0]` to `path[1]`, and for the next block too if a
  /// norm spans both. Returns the number of blocks used.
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

  /// Appends the norm that the first one or two blocks spell, and returns how many it used, or 0 if
  /// they are not a norm. It takes two when LayerNorm's x - mean(x) is a block of its own.
  std::size_t append_norm(std::span<const Step* const> path, Layers& layers) {
    const std::int64_t width = path[0]->row_width();
    for (const std::size_t blocks : {1U, 2U}) {
      if (blocks >= path.size() || path[blocks]->row_width() != width) break;
      const auto formula = formula_between(*path[0], *path[blocks]);
      if (formula) file_.spend(8 * formula->size());  // for the time that naming it takes
      if (auto norm = formula ? name_norm(*formula, width) : std::nullopt) {
        layers.push_back(std::move(*norm));
        return blocks;
      }
    }
    return 0;
  }

  /// Appends a step that combines rows and a constant by one of + - * /, as a scaling layer or a
  /// part of the last layer. Returns false if the step cannot be written that way.
  bool append_arithmetic(const Step& step, Layers& layers) {
    constexpr std::array<std::string_view, 4> formulas{"x + a", "x - a", "x * a", "x / a"};
    if (std::ranges::count(formulas, step.formula) == 0) return false;
    const char op = step.formula[2];
    const bool constant_first = step.operands[0].step == nullptr;
    const Value& constant = step.operands[constant_first ? 0 : 1];
    if (constant.step != nullptr || (constant_first && op == '/')) return false;

    file_.spend(constant.numbers->size());
    const Array values{{step.row_width()}, *constant.numbers, constant.element, step.unset};
    if (!all_finite(values.values) || (op == '/' && std::ranges::count(values.values, 0) > 0))
      return false;
    const bool reversed = constant_first && op == '-';
    const bool is_vector = constant.rank() > 0 && std::ssize(values.values) == step.row_width();
    if (reversed) append_scaling(layers, {'*', {values.shape, {-1}}});
    append_scaling(layers, {reversed ? '+' : op, values, is_vector, step.is_layer});
    return true;
  }

  /// The steps as one formula, unless there is a layer among them or they are too many.
  std::optional<Formula> formula_between(const Step& from, const Step& to) {
    std::size_t room = 256;
    return expand(from, to, room);
  }

  std::optional<Formula> expand(const Step& from, const Step& step, std::size_t& room) {
    if (&step == &from) return Formula{};
    if (step.formula.empty() || step.is_layer || room == 0) return std::nullopt;
    --room;
    std::vector<Formula> operands;
    for (const Value& operand : step.operands) {
      if (operand.numbers) {
        const Numbers& numbers = *operand.numbers;
        if (numbers.size() != 1 && std::ssize(numbers) != from.row_width()) return std::nullopt;
        file_.spend(numbers.size());
        operands.push_back(written_constant(numbers, *operand.element));
      } else if (auto inner = expand(from, *operand.step, room)) {
        operands.push_back(std::move(*inner));
      } else {
        return std::nullopt;
      }
    }
    Formula formula = parse_formula(step.formula, operands);
    const std::size_t size = formula.size();
    file_.spend(size);
    check_constants(formula, step);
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
