// A network's layers in reading order, nested ones included.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <typenet/core/hana.hpp>
#include <typenet/inspect/response.hpp>
#include <typenet/layer/graph.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class G>
inline constexpr std::size_t node_count = G::place.size();

template <class G, std::size_t I>
using NodeAt = std::remove_cvref_t<decltype(hana::at_c<I>(typename G::Nodes{}))>;

/// What names a layer in a report.
struct Heading {
  std::string name;   ///< What its tensors' names begin with, such as "2.0".
  std::string type;   ///< Such as "Linear<3, 4>".
  std::size_t depth;  ///< The number of `Residual` and `Gated` around it.
};

/// All that the reports need to know of one layer.
struct OutlineEntry {
  Heading heading;
  std::size_t inputs;
  std::size_t outputs;
  /// Its part of the model's table of tensors, with those of the layers inside it.
  std::span<const protocol::Tensor> tensors;
  /// The value and slope of an activation, or null for another layer.
  Response (*activation)(double) = nullptr;
};

/// Whether a layer's code holds graphs of other layers, as that of `Residual` does.
template <class Code>
concept HasBranches = requires { typename Code::Branches; };

/// Appends the layers of the graph `G`, whose tensors begin at `next`, and moves that past them.
template <class G>
void append_outline(std::vector<OutlineEntry>& entries, const protocol::Tensor*& next,
                    const Name& prefix, std::size_t depth) {
  [[maybe_unused]] const auto append = [&]<class N>(N, const Name& name) {
    using Code = typename N::Code;
    using Layer = typename N::Layer;
    OutlineEntry entry{{name.c_str(), "", depth},
                       N::Takes::features,
                       N::Gives::features,
                       {next, Code::tensors.size()}};
    if constexpr (HasBranches<Code>) {
      const std::string whole = describe<Layer>();
      entry.heading.type = whole.substr(0, whole.find('<'));  // Its children follow it.
      entries.push_back(entry);
      [&]<class... Branch>(std::type_identity<std::tuple<Branch...>>) {
        (append_outline<Branch>(entries, next, name, depth + 1), ...);
      }(std::type_identity<typename Code::Branches>{});
    } else if constexpr (!N::passive) {
      entry.heading.type = describe<Layer>();
      if constexpr (Elementwise<Code>) entry.activation = respond<Code>;
      entries.push_back(entry);
      next += Code::tensors.size();
    }
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (append(NodeAt<G, I>{}, prefix / G::place[I].prefix), ...);
  }(std::make_index_sequence<node_count<G>>{});
}

/// Each layer that does anything, followed by those inside it. That is the order of their tensors.
template <class G>
std::vector<OutlineEntry> outline() {
  std::vector<OutlineEntry> entries;
  const protocol::Tensor* next = G::tensors.data();
  append_outline<G>(entries, next, {}, 0);
  return entries;
}

}  // namespace typenet::inline TYPENET_TARGET::detail
