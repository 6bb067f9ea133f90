// What an ONNX graph does to a row, with its constants folded and its reshaping gone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <typenet/io/network/formula.hpp>
#include <typenet/io/network/layer.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// The size given to a dimension that the file leaves open, such as the batch. With a number in its
/// place, arithmetic on shapes is ordinary constant folding. The number is a large prime, so
/// `size % any_size == 0` shows that a size includes an open dimension.
inline constexpr std::int64_t any_size = 1'000'003;

struct Step;

/// A tensor in the graph: either a constant, in `numbers`, or the rows that `step` computes. The
/// rows are contiguous whatever the shape, so reshaping changes nothing but `shape`.
struct Value {
  Shape shape{};
  Step* step = nullptr;
  /// A constant's values: all of them, or one row or one value that is broadcast to `shape`.
  std::shared_ptr<const Numbers> numbers{};
  const Element* element = &float32;
  bool from_open_shape = false;  // may depend on `any_size`

  bool is_spelled_out() const { return numbers && std::ssize(*numbers) == count_of(shape); }
  std::int64_t rank() const { return std::ssize(shape); }
};

/// One computation on rows: an input, a formula of its operands, a layer, or a fault.
struct Step {
  std::string label;              // such as: Gemm (node "fc1")
  std::vector<Value> operands{};  // x, a and b of the formula
  std::string_view formula{};
  std::optional<Layer> layer{};
  std::string fault{};    // why it cannot be expressed
  bool is_layer = false;  // `save_onnx` marked it as a part of a scaling layer or a Slice
  bool unset = false;

  std::string_view name{};  // the name of the first value in the graph that holds its result
  /// The width of its rows. 0 means the width of the input, which `expect_row` fixes when the input
  /// is first used. Read it through `row_width`.
  std::int64_t width = 0;
  Step* input = nullptr;  // the graph's input that it comes from
  /// The nearest earlier step that lies on every path from the input to this one.
  const Step* dominator = nullptr;
  int depth = 0;  // the length of its chain of dominators

  std::int64_t row_width() const { return width != 0 || input == nullptr ? width : input->width; }
};

inline const Step* common_dominator(const Step* a, const Step* b) {
  while (a != b && a != nullptr && b != nullptr) {
    const Step*& deeper = a->depth > b->depth ? a : b;
    deeper = deeper->dominator;
  }
  return a == b ? a : nullptr;
}

/// Owns the steps.
class StepList {
 public:
  Step* add(Step step) {
    bool first = true;
    for (const Value& operand : step.operands) {
      if (operand.step == nullptr) continue;
      step.dominator = std::exchange(first, false) ? operand.step
                                                   : common_dominator(step.dominator, operand.step);
      step.input = operand.step->input;
    }
    step.depth = step.dominator != nullptr ? step.dominator->depth + 1 : 0;
    return &steps_.emplace_back(std::move(step));
  }

  /// The matrix products without a bias that have been read, so that one which the graph repeats is
  /// computed once. The key is the input, the matrix, and Gemm's `transB` and `alpha`.
  std::map<std::tuple<const Step*, const Numbers*, bool, double>, Step*> products;

 private:
  std::deque<Step> steps_;
};

/// Checks that the dimensions `first` up to `last` of `value` hold exactly one row, and returns the
/// row's width. If the input's width is not yet known, this fixes it. A `hint` other than 0 is the
/// size to assume if the file leaves the last dimension open.
inline std::int64_t expect_row(Value& value, std::int64_t first, std::int64_t last,
                               std::int64_t hint = 0) {
  if (value.step == nullptr) refuse({"it is applied to a constant"});
  if (first < 0 || first > last || last > value.rank()) refuse({"its axis does not exist"});
  const bool settled = value.step->row_width() != 0;
  if (hint != 0 && last == value.rank() && last > first && value.shape.back() == any_size &&
      (!settled || hint == value.step->row_width())) {
    value.shape.back() = hint;
  }
  const std::span<const std::int64_t> rest =
      std::span{value.shape}.subspan(static_cast<std::size_t>(first));
  const std::int64_t width = count_of(rest.first(static_cast<std::size_t>(last - first)));
  const bool is_row = width == count_of(rest) && width % any_size != 0;
  if (is_row && !settled) value.step->input->width = width;
  if (!is_row || width != value.step->row_width())
    refuse({"it does not work on the features of one row"});
  return width;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
