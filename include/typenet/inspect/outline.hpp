// A network's layers in reading order, nested ones included.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <typenet/graph/graph.hpp>
#include <typenet/inspect/response.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// What names a layer in a report.
struct Heading {
  std::string name;   ///< What its tensors' names begin with, such as "2.0".
  std::string type;   ///< Such as "Linear<3, 4>".
  std::size_t depth;  ///< The number of joins, such as `Residual`, around it.
};

/// All that the reports need to know of one layer.
struct OutlineEntry {
  Heading heading;
  std::size_t node;
  std::size_t previous;  ///< The node whose result reaches it.
  Dimensions input;
  Dimensions output;
  /// Its part of the model's table of tensors, with those of the layers inside it.
  std::span<const protocol::Tensor> tensors;
  /// The value and slope of an activation, or null for another layer.
  Response (*activation)(double) = nullptr;
};

/// What only the type of a layer can tell.
struct TypeFacts {
  std::string type;
  Response (*activation)(double) = nullptr;
};

template <class L>
TypeFacts type_facts() {
  if constexpr (Elementwise<L>) {
    return {describe<L>(), respond<L>};
  } else {
    // The branches of a join follow it.
    return {std::derived_from<L, Join> ? description_of<L>().name : describe<L>()};
  }
}

/// Each layer that does anything, followed by those inside it. That is the order of their tensors.
template <class G>
std::vector<OutlineEntry> outline() {
  static constexpr auto types = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<TypeFacts (*)(), sizeof...(I)>{
        type_facts<typename G::template LayerAt<I>>...};
  }(std::make_index_sequence<G::table.size>{});
  const auto& nodes = G::table.nodes;
  std::vector<OutlineEntry> entries;
  for (std::size_t i = 0; i < nodes.count; ++i) {
    const graph::GraphNode& node = nodes[i];
    if (node.passive || node.hidden) continue;
    const TypeFacts facts = types[i]();
    const std::size_t first = nodes[node.first_inner].first_tensor;
    entries.insert(
        std::ranges::find_if(
            entries, [&](const OutlineEntry& entry) { return entry.node >= node.first_inner; }),
        {{node.path.c_str(), facts.type, node.depth},
         i,
         node.previous,
         nodes[node.previous].shape,
         node.shape,
         {G::tensors.data() + first, node.first_tensor + node.tensors - first},
         facts.activation});
  }
  return entries;
}

}  // namespace typenet::inline TYPENET_TARGET::detail
