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
  /// The value and slope of an activation, or null for another layer.
  Response (*activation)(double) = nullptr;
  std::size_t node = 0;
  std::size_t previous = 0;  ///< The node whose result reaches it.
  /// Its part of the model's table of tensors, with those of the layers inside it.
  std::span<const protocol::Tensor> tensors{};
};

/// An entry with what only the layer's type can tell. The branches of a join get entries of their
/// own.
template <class L>
OutlineEntry entry_of() {
  OutlineEntry entry{
      {"", std::derived_from<L, Join> ? description_of<L>().name : describe<L>(), 0}};
  if constexpr (Elementwise<L>) entry.activation = respond<L>;
  return entry;
}

/// Each layer that does anything, followed by those inside it. That is the order of their tensors.
template <class G>
std::vector<OutlineEntry> outline() {
  static constexpr auto typed = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<OutlineEntry (*)(), sizeof...(I)>{
        entry_of<typename G::template LayerAt<I>>...};
  }(std::make_index_sequence<G::table.size>{});
  std::vector<OutlineEntry> entries;
  for (std::size_t i = 0; i < G::table.size; ++i) {
    const graph::GraphNode& node = G::table.nodes[i];
    if (node.passive || node.hidden) continue;
    const auto is_inside = [&](const OutlineEntry& entry) {
      return entry.node >= node.first_inner;
    };
    const OutlineEntry known = typed[i]();
    entries.insert(std::ranges::find_if(entries, is_inside),
                   {{node.path.c_str(), known.heading.type, node.depth},
                    known.activation,
                    i,
                    node.previous,
                    tensors_within<G>(i)});
  }
  return entries;
}

}  // namespace typenet::inline TYPENET_TARGET::detail
