// A whole network: its graph, checked.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <typenet/graph/graph.hpp>
#include <typenet/layer/errors.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The graph `G` with its matrices in another format.
template <class G, NumberFormat Format>
struct InFormat : G {
  static constexpr NumberFormat format = Format;
  static constexpr auto tensors = laid_out(G::tensors, Format);
  static constexpr std::size_t extent = extent_of(tensors);
};

/// The index of the first tensor whose name an earlier one has, or else the table's size. A hash
/// table keeps the time in proportion to their number.
template <std::size_t N>
constexpr std::size_t first_duplicate(const std::array<protocol::Tensor, N>& tensors) {
  std::array<std::string_view, 2 * N + 1> seen{};
  for (std::size_t i = 0; i < N; ++i) {
    const std::string_view name = tensors[i].name.view();
    std::size_t slot = 0;
    for (const char letter : name) {
      slot = (slot * 131 + static_cast<unsigned char>(letter)) % seen.size();
    }
    for (; !seen[slot].empty(); slot = (slot + 1) % seen.size()) {
      if (seen[slot] == name) {
        return i;
      }
    }
    seen[slot] = name;
  }
  return N;
}

struct NoMistake {};

/// The error for each kind of fault, in the order of `protocol::Fault::Kind`.
template <class At, class Expected, class Given, class Called>
using FaultErrors = std::tuple<
    NoMistake, compile_error::LayerWidth<At, Expected, Given>,
    compile_error::NeedsFlatten<At, Expected, Given>,
    compile_error::ReshapeSize<At, Expected, Given>, compile_error::NoSuchAxis<At, Given>,
    compile_error::NotAPermutation<At, Given>, compile_error::BranchWidth<At, Expected, Given>,
    compile_error::UnknownName<At, Called>, compile_error::NotALayer<At>,
    compile_error::ZeroWidth<At>, compile_error::TooManyAxes<At>, compile_error::NotAShare<At>,
    compile_error::MissingEps<At>, compile_error::NegativeEps<At>,
    compile_error::ReversedBounds<At>, compile_error::NotABias<At>,
    compile_error::WrongVariable<At>, compile_error::NoSuchBranch<At>, compile_error::NotAPort<At>,
    compile_error::DuplicatePort<At>>;

template <class G, std::size_t... P, std::size_t... E, std::size_t... S>
auto fault_error(std::index_sequence<P...>, std::index_sequence<E...>, std::index_sequence<S...>)
    -> std::tuple_element<static_cast<std::size_t>(G::table.fault.kind),
                          FaultErrors<compile_error::AtLayer<G::table.fault_place.position[P]...>,
                                      compile_error::Expected<G::table.fault.expected[E]...>,
                                      compile_error::Given<G::table.fault.given[S]...>,
                                      compile_error::Called<Literal<G::table.fault.name.size() + 1>{
                                          G::table.fault.name}>>>;

/// The name of tensor I of the graph `G`, as an error shows it.
template <class G, std::size_t I>
using TensorCalled =
    compile_error::Called<Literal<G::tensors[I].name.view().size() + 1>{G::tensors[I].name.view()}>;

/// The type in `compile_error` that reports the network's first mistake. Naming it does not raise
/// it.
template <class Net>
consteval auto find_mistake() {
  using G = Graph<Net>;
  constexpr protocol::Fault fault = G::table.fault;
  if constexpr (!G::states_input && fault.kind <= protocol::Fault::branch_width) {
    return std::type_identity<compile_error::UnknownWidth<Net>>{};
  } else if constexpr (fault.kind != protocol::Fault::none) {
    return decltype(fault_error<G>(std::make_index_sequence<G::table.fault_place.position.count>{},
                                   std::make_index_sequence<fault.expected.rank>{},
                                   std::make_index_sequence<fault.given.rank>{})){};
  } else if constexpr (constexpr std::size_t i = first_duplicate(G::tensors);
                       i < G::tensors.size()) {
    return std::type_identity<compile_error::DuplicateTensor<TensorCalled<G, i>>>{};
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
  static constexpr std::size_t index = find_tensor(Graph<Net>::tensors, Name.view());
  static constexpr bool found = index < Graph<Net>::tensors.size();
  using Check = std::conditional_t<found || !ValidNetwork<Net>, NoMistake,
                                   compile_error::UnknownTensor<compile_error::Called<Name>>>;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
