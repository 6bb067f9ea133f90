// A network's layers in reading order, nested ones included.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <typenet/core/hana.hpp>
#include <typenet/layer/graph.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The code of a `Residual`, and of a `Gated`.
template <class Code>
concept OneBranch = requires { typename Code::Body; };
template <class Code>
concept TwoBranches = requires {
  typename Code::Left;
  typename Code::Right;
};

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

/// Calls `visit(node, heading)` for each layer that does anything, and then for those inside it.
/// This is also the order of their tensors.
template <class G>
void for_each_layer(const auto& visit, const Name& prefix = {}, std::size_t depth = 0) {
  const auto enter = [&]<class N>(N node, const Name& name) {
    using Code = typename N::Code;
    const auto heading = [&](std::string type) {
      return Heading{name.c_str(), std::move(type), depth};
    };
    if constexpr (OneBranch<Code>) {
      visit(node, heading("Residual"));
      for_each_layer<typename Code::Body>(visit, name, depth + 1);
    } else if constexpr (TwoBranches<Code>) {
      visit(node, heading("Gated"));
      for_each_layer<typename Code::Left>(visit, name, depth + 1);
      for_each_layer<typename Code::Right>(visit, name, depth + 1);
    } else if constexpr (!N::passive) {
      visit(node, heading(describe<typename N::Layer>()));
    }
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (enter(NodeAt<G, I>{}, prefix / G::place[I].prefix), ...);
  }(std::make_index_sequence<node_count<G>>{});
}

}  // namespace typenet::inline TYPENET_TARGET::detail
