// A network as plain data: a node for each layer, and an edge for each result that a layer reads.
// Lowering, the reports, folding and calibration are loops over this table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <typenet/core/fixed_vector.hpp>
#include <typenet/layer/fault.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// In place of an index: there is none.
inline constexpr std::size_t absent = SIZE_MAX;

struct Edge {
  /// The derivative of the reader's result by what it reads along this edge.
  enum Slope : std::uint8_t { zero, one, other };

  /// It is absent for a branch that a `Combine` does not use, and for a source, which reads
  /// nothing.
  std::size_t node = absent;
  Slope slope = other;
  std::uint64_t slope_variables = 0;  ///< The variables in the slope of an expression.
};

/// A layer's random numbers come from the key `factor * key + offset`, where `key` is that of the
/// training step. A checkpoint goes on with the same numbers, so this is part of the file format.
struct KeyMap {
  std::uint64_t factor = 1;
  std::uint64_t offset = 0;

  [[nodiscard]] constexpr KeyMap child(std::size_t index) const {
    constexpr std::uint64_t odd = 0x2545f4914f6cdd1d;
    return {factor * odd, offset * odd + index + 1};
  }
};

/// Gives each layer of one branch its `KeyMap`. An activation counts with the layer before it.
struct KeyCounter {
  KeyMap branch = KeyMap{}.child(0).child(0);
  std::size_t count = 0;
  bool takes_activation = false;

  constexpr KeyMap next(bool is_activation) {
    count += is_activation && takes_activation ? 0 : 1;
    takes_activation = !is_activation;
    return branch.child(count - 1);
  }
};

/// Where a layer stands in the network's type.
struct Place {
  Name path{};                              ///< What the names of its tensors begin with.
  FixedVector<std::size_t, 16> position{};  ///< Its index at each level, the outermost first.
  std::size_t depth = 0;                    ///< The number of joins around it.
  bool frozen = false;
  bool hidden = false;  ///< It is a part of a `Composite`.

  [[nodiscard]] constexpr Place child(std::size_t index, bool labelled) const {
    Place inner = *this;
    if (!hidden && !labelled) {
      inner.path = path / Name{index};
    }
    if (!hidden && position.count < 16) {
      inner.position.add(index);
    }
    return inner;
  }
};

struct GraphNode {
  enum Kind : std::uint8_t {
    input,
    reshape,      ///< It gives the values that it reads, in the same order.
    relabel,      ///< It gives some of them, or all in another order.
    layer,        ///< It has a `forward`.
    source,       ///< It has a `forward` that reads nothing.
    elementwise,  ///< It applies an expression to what it reads.
    concat,
  };

  Kind kind = reshape;
  Dimensions shape{};
  std::size_t axis = 0;                      ///< The axis that a layer or a concat works along.
  Strided (*relabelled)(Strided) = nullptr;  ///< How a relabel changes the strides.
  std::size_t workspace = 0;                 ///< What a layer asks for, for each of its rows.
  std::string_view kept_as{};
  bool is_keep = false;
  bool passive = false;  ///< It does nothing, and reports leave it out.
  bool any_axis = false;
  bool reads_values = false;
  bool may_slice = false;  ///< It is a user's layer, which may take slices of its blocks.
  bool whole_batch = false;
  bool differentiable = true;
  bool hazardous = false;      ///< See dsl/hazard.hpp.
  bool rectifies = false;      ///< It is a ReLU, so many of its results are zero.
  bool probabilities = false;  ///< Some of its values come straight from a sigmoid or a softmax.

  // These are set as it is added to the table.
  std::size_t previous = 0;     ///< The node whose result reaches it in the type.
  std::size_t first_inner = 0;  ///< The nodes from this one up to itself are those inside it.
  std::size_t first_edge = 0;
  std::size_t edges = 0;
  std::size_t first_tensor = 0;
  std::size_t tensors = 0;
  KeyMap key{};
  Name path{};
  std::size_t depth = 0;
  bool hidden = false;
  bool frozen = false;
  bool learns = false;  ///< Training changes a tensor of its own.

  /// The rows that a layer sees for each row of the network.
  [[nodiscard]] constexpr std::size_t positions() const { return shape.count() / shape[axis]; }
};

/// Each node comes after all that it reads. Node 0 is the input, and the last is the output.
template <std::size_t Nodes, std::size_t Tensors>
struct Table {
  static constexpr std::size_t size = Nodes;

  FixedVector<GraphNode, Nodes> nodes{};
  FixedVector<Edge, 2 * Nodes> edges{};
  FixedVector<protocol::Tensor, Tensors> tensors{};
  protocol::Fault fault{};  ///< The first that was found.
  Place fault_place{};
  KeyCounter keys{};
  bool has_joins = false;

  constexpr void report(const protocol::Fault& found, const Place& place) {
    if (fault.kind == protocol::Fault::none && found.kind != protocol::Fault::none) {
      fault = found;
      fault_place = place;
    }
  }

  /// Returns the new node's index.
  constexpr std::size_t add(const GraphNode& given, const Place& place, std::size_t previous,
                            std::span<const Edge> reads,
                            std::span<const protocol::Tensor> own = {}) {
    const std::size_t index = nodes.add(given);
    GraphNode& node = nodes[index];
    node.previous = previous;
    node.first_inner = index;
    node.first_edge = edges.count;
    node.edges = reads.size();
    has_joins = has_joins || node.edges > 1;
    node.first_tensor = tensors.count;
    node.tensors = own.size();
    node.path = place.path;
    node.depth = place.depth;
    node.hidden = place.hidden;
    node.frozen = place.frozen;
    const bool only_moves = node.kind <= GraphNode::relabel || node.kind == GraphNode::concat;
    for (const Edge& edge : reads) {
      edges.add(edge);
      node.probabilities = node.probabilities || (only_moves && nodes[edge.node].probabilities);
    }
    for (const protocol::Tensor& tensor : own) {
      tensors[tensors.add(tensor)].name = place.path / tensor.name;
    }
    return index;
  }

  [[nodiscard]] constexpr const Edge& edge(const GraphNode& node, std::size_t i) const {
    return edges[node.first_edge + i];
  }

  /// The last `Keep` of this name so far.
  [[nodiscard]] constexpr std::size_t find_kept(std::string_view name) const {
    std::size_t i = nodes.count - 1;
    while (i != absent && !(nodes[i].is_keep && nodes[i].kept_as == name)) {
      --i;
    }
    return i;
  }

  /// The node that gives the result of the layer, or the `Seq`, that has this name in reports.
  [[nodiscard]] constexpr std::size_t find_path(std::string_view name) const {
    for (std::size_t i = nodes.count - 1; i > 0; --i) {
      const std::string_view path = nodes[i].path.view();
      if (path.starts_with(name) && (path.size() == name.size() || path[name.size()] == '.')) {
        return i;
      }
    }
    return absent;
  }

  /// Marks `root` and all that it is computed from; or only those that its gradient reaches.
  [[nodiscard]] constexpr std::array<bool, Nodes> ancestors(std::size_t root,
                                                            bool by_gradient = false) const {
    std::array<bool, Nodes> marked{};
    marked[root] = true;
    for (std::size_t i = root; i > 0; --i) {
      for (std::size_t k = 0; marked[i] && k < nodes[i].edges; ++k) {
        const Edge& read = edge(nodes[i], k);
        if (read.node != absent && !(by_gradient && read.slope == Edge::zero)) {
          marked[read.node] = true;
        }
      }
    }
    return marked;
  }

  /// Settles what training changes. A layer whose result is never used is frozen too, as PyTorch
  /// leaves a parameter that has no gradient.
  constexpr void finish() {
    const auto used = ancestors(nodes.count - 1);
    for (std::size_t i = 0; i < nodes.count; ++i) {
      GraphNode& node = nodes[i];
      node.frozen = node.frozen || !used[i];
      for (std::size_t k = node.first_tensor; k < node.first_tensor + node.tensors; ++k) {
        tensors[k].frozen = node.frozen;
        node.learns = node.learns || tensors[k].learns();
      }
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
