// Parts of a model, by name: a hidden layer's values, one of several outputs, and some tensors.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>
#include <type_traits>

#include <typenet/model/arguments.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The node of the last `Keep` of this name, or else of the layer that has it.
template <class G, Literal Name>
struct NodeLookup {
  static constexpr std::size_t kept = G::table.find_kept(Name.view());
  static constexpr std::size_t any = kept != graph::absent ? kept : G::table.find_path(Name.view());
  static_assert(sizeof(std::conditional_t < any != graph::absent, NoMistake,
                       compile_error::UnknownLayer < compile_error::Called < Name >>>) > 0);
  static constexpr std::size_t node = any != graph::absent ? any : 0;
  static constexpr std::size_t count = G::table.nodes[node].shape.count();
};

/// Some of the output's values. There are none if the output has no such part.
struct OutputPart {
  std::size_t first = 0;
  std::size_t count = 0;
};

template <class G>
constexpr OutputPart find_output(std::string_view name) {
  OutputPart part;
  using Last = typename G::template LayerAt<G::output>;
  if constexpr (requires { Last::output_names; }) {
    for (const std::string_view output : Last::output_names) {
      part = {part.first + part.count, G::table.nodes[G::table.find_kept(output)].shape.count()};
      if (output == name) {
        return part;
      }
    }
  }
  return {};
}

/// What follows "prefix." in the name, or nothing if it does not begin so. Any name begins with
/// the empty prefix.
constexpr std::string_view name_under(std::string_view prefix, std::string_view name) {
  if (prefix.empty()) {
    return name;
  }
  return name.starts_with(prefix) && name.substr(prefix.size()).starts_with('.')
             ? name.substr(prefix.size() + 1)
             : std::string_view{};
}

/// For each tensor of `A` under `InA`, the index of the tensor of `B` that has the same name under
/// `InB`, and the same shape and kind. That is the size of B's table if it has none, and `absent`
/// for the other tensors of `A`.
template <class A, Literal InA, class B, Literal InB>
inline constexpr auto counterparts = [] {
  std::array<std::size_t, A::tensors.size()> found{};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const protocol::Tensor& tensor = A::tensors[i];
    const std::string_view rest = name_under(InA.view(), tensor.name.view());
    const std::size_t other = find_tensor(B::tensors, (Name{InB.view()} / rest).view());
    const bool fits = other < B::tensors.size() && B::tensors[other].shape == tensor.shape &&
                      B::tensors[other].role == tensor.role &&
                      B::tensors[other].is_matrix == tensor.is_matrix;
    found[i] = rest.empty() ? graph::absent : fits ? other : B::tensors.size();
  }
  return found;
}();

/// The error that says why the part `InA` of `A` has no counterpart in `B`, if it has none.
template <class A, Literal InA, class B, Literal InB>
consteval auto find_difference() {
  constexpr const auto& found = counterparts<A, InA, B, InB>;
  constexpr auto lone =
      static_cast<std::size_t>(std::ranges::find(found, B::tensors.size()) - found.begin());
  if constexpr (std::ranges::count(counterparts<B, InB, A, InA>, graph::absent) ==
                std::ssize(B::tensors)) {
    return std::type_identity<compile_error::EmptyPart<compile_error::Called<InB>>>{};
  } else if constexpr (lone < found.size()) {
    return std::type_identity<compile_error::PartsDiffer<TensorCalled<A, lone>>>{};
  } else {
    return std::type_identity<NoMistake>{};
  }
}

}  // namespace detail

/// The values of one row at a `Keep` of this name, or else after the layer that has this name in
/// `summary`, such as "1" or "trunk". Only the layers that lead there are run.
template <Literal Name, AnyModel M, class Row>
[[nodiscard]] constexpr auto hidden_values(const M& model, const Row& row) {
  using G = typename M::Graph;
  using T = typename M::Scalar;
  using Found = detail::NodeLookup<G, Name>;
  using Run = detail::Inference<G, Found::node, T>;
  std::array<T, Found::count> values{};
  if constexpr (detail::ValidNetwork<typename M::Net>) {
    const T* const input = detail::one_row<true, T, G::inputs>(row);
    if (std::is_constant_evaluated()) {
      Run::template one<1>(model.packed().data(), {input}, {values.data()});
    } else {
      Run::one_call(model.weight_array(), input, values.data());
    }
  }
  return values;
}

template <Literal Name, AnyModel M>
[[nodiscard]] constexpr auto hidden_values(
    const M& model,
    const detail::CopiedRow<typename M::Scalar, M::inputs, compile_error::InputWidth>& braced) {
  return hidden_values<Name>(model, braced.values);
}

/// The same for many rows, which it takes as `predict` does.
template <Literal Name, AnyModel M, class Inputs, class Values>
void hidden_values(const M& model, const Inputs& input_rows, Values&& value_rows,
                   Threads threads = {}) {
  using G = typename M::Graph;
  using Found = detail::NodeLookup<G, Name>;
  if constexpr (detail::ValidNetwork<typename M::Net>) {
    using T = typename M::Scalar;
    const auto from =
        detail::as_rows<const T, G::inputs, compile_error::InputWidth>(input_rows, "inputs");
    const auto to =
        detail::as_rows<T, Found::count, compile_error::OutputWidth>(value_rows, "values");
    detail::same_row_count<Inputs, G::inputs, Values, Found::count>();
    detail::expect_apart(from, to, "values");
    detail::Inference<G, Found::node, T>::many(model.weight_array(), from, to,
                                               detail::checked(threads));
  }
}

/// The part that has this name in `Outputs`, of one row of results that the model has given.
template <Literal Name, AnyModel M>
[[nodiscard]] constexpr auto named_output(const M& /*model*/,
                                          std::span<const typename M::Scalar, M::outputs> results) {
  constexpr detail::OutputPart part = detail::find_output<typename M::Graph>(Name.view());
  static_assert(
      sizeof(std::conditional_t<(part.count > 0), detail::NoMistake,
                                compile_error::UnknownOutput<compile_error::Called<Name>>>) > 0);
  std::array<typename M::Scalar, std::max<std::size_t>(part.count, 1)> values{};
  std::copy_n(results.data() + part.first, part.count, values.data());
  return values;
}

/// Copies the tensors whose names begin with "Source." in `source` to those that begin with
/// "Destination." in `destination`. An empty name stands for a whole model. The two parts must
/// have the same names and shapes. It throws, and changes nothing, if a value would overflow.
template <Literal Destination, Literal Source = Destination, detail::WritableModel To,
          AnyModel From>
void copy_tensors(To& destination, const From& source) {
  using Lacking = typename decltype(detail::find_difference<To, Destination, From, Source>())::type;
  using Surplus = typename decltype(detail::find_difference<From, Source, To, Destination>())::type;
  static_assert(
      sizeof(std::conditional_t<std::same_as<Lacking, detail::NoMistake>, Surplus, Lacking>) > 0);
  using T = typename To::Scalar;
  constexpr const auto& sources = detail::counterparts<To, Destination, From, Source>;
  detail::Buffer<T> staged{destination.packed().size()};
  std::ranges::copy(destination.packed(), staged.data());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] < From::tensors.size()) {
      detail::convert({&From::tensors[sources[i]], 1}, source.packed().data(), {&To::tensors[i], 1},
                      staged.data());
    }
  }
  destination.rewrite([&](T* packed) { std::copy_n(staged.data(), staged.size(), packed); });
}

/// For a network in place of a model, this gives one short error.
template <Literal Name, detail::AnyLayer Net, class Row = std::initializer_list<float>>
std::array<float, 1> hidden_values(const Net& /*network*/, const Row& /*row*/,
                                   const auto&... /*rest*/) {
  static_assert(sizeof(compile_error::NotAModel<Net>) > 0);
  return {};
}

// For a wrong first argument: see `detail::WrongModel`.
template <Literal Destination, Literal Source = Destination>
void copy_tensors(detail::WrongModel, const auto&);

}  // namespace typenet::inline TYPENET_TARGET
