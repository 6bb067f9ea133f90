// A whole network: its graph, checked.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <typenet/core/diagnostics.hpp>
#include <typenet/layer/graph.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class Net>
using GraphOf = Graph<Net, protocol::Shape<std::max<std::size_t>(Stated<Net>::takes, 1)>>;

/// The graph `G` with its matrices in another format.
template <class G, NumberFormat Format>
struct InFormat : G {
  static constexpr NumberFormat format = Format;
  static constexpr auto tensors = laid_out(G::tensors, Format);
  static constexpr std::size_t extent = extent_of(tensors);
};

/// The index of the first tensor whose name an earlier one has, or else the table's size.
constexpr std::size_t first_duplicate(const auto& tensors) {
  std::size_t i = 0;
  while (i < tensors.size() && find_tensor(tensors, tensors[i].name.view()) == i) {
    ++i;
  }
  return i;
}

struct NoMistake {};

/// The error for each kind of fault, in the order of `protocol::Fault::Kind`.
template <class At, class Expected, class Given>
using FaultErrors = std::tuple<NoMistake, compile_error::LayerWidth<At, Expected, Given>,
                               compile_error::BranchWidth<At, Expected, Given>,
                               compile_error::NotALayer<At>, compile_error::ZeroWidth<At>,
                               compile_error::NotAShare<At>, compile_error::MissingEps<At>,
                               compile_error::NegativeEps<At>, compile_error::ReversedBounds<At>,
                               compile_error::NotABias<At>, compile_error::WrongVariable<At>>;

/// The type in `compile_error` that reports the network's first mistake. Naming it does not raise
/// it.
template <class Net>
consteval auto find_mistake() {
  using G = GraphOf<Net>;
  constexpr auto kind = G::fault.kind;
  if constexpr (Stated<Net>::takes == 0 && kind <= protocol::Fault::branch_width) {
    return std::type_identity<compile_error::UnknownWidth<Net>>{};
  } else if constexpr (kind != protocol::Fault::none) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      using At = compile_error::AtLayer<G::fault.position[G::fault.depth - 1 - I]...>;
      return std::tuple_element<static_cast<std::size_t>(G::fault.kind),
                                FaultErrors<At, compile_error::Expected<G::fault.expected>,
                                            compile_error::Given<G::fault.given>>>{};
    }(std::make_index_sequence<G::fault.depth>{});
  } else if constexpr (constexpr std::size_t i = first_duplicate(G::tensors);
                       i < G::tensors.size()) {
    constexpr std::string_view name = G::tensors[i].name.view();
    return std::type_identity<
        compile_error::DuplicateTensor<compile_error::Called<Literal<name.size() + 1>{name}>>>{};
  } else {
    return std::type_identity<NoMistake>{};
  }
}

template <class Net>
using Mistake = typename decltype(find_mistake<Net>())::type;

/// Whatever would compute is guarded by this, so that one mistake gives one error.
template <class Net>
concept ValidNetwork = std::same_as<Mistake<Net>, NoMistake>;

/// Finds a tensor by name. For a wrong name, `Check` is the error.
template <class Net, Literal Name>
struct Lookup {
  static constexpr std::size_t index = find_tensor(GraphOf<Net>::tensors, Name.view());
  static constexpr bool found = index < GraphOf<Net>::tensors.size();
  using Check = std::conditional_t<found || !ValidNetwork<Net>, NoMistake,
                                   compile_error::UnknownTensor<compile_error::Called<Name>>>;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
