// A loss paired with a network: whether they fit, which part of the network runs, and the measure.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <typenet/kernel/transfer.hpp>
#include <typenet/layer/linear.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/layer/softmax.hpp>
#include <typenet/model/network.hpp>
#include <typenet/train/batch.hpp>
#include <typenet/train/cross_entropy.hpp>
#include <typenet/train/rules.hpp>
#include <typenet/train/selection.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The loss of a trainer that is given its gradients.
struct NoLoss {};

namespace detail {

template <class L>
concept IsRule = requires { L::is_rule; };

template <class L>
concept AnyLoss = IsScaled<L> || IsRule<L> || std::derived_from<L, CrossEntropy> ||
                  std::same_as<L, NoLoss> || requires { L::expression; };

/// Whether the graph is one `Linear` and `Step`, after any scaling layers.
template <class G>
inline constexpr bool is_threshold_layer = []<std::size_t... I>(std::index_sequence<I...>) {
  const std::array<bool, sizeof...(I)> scaling{(G::table.nodes[I].passive ||
                                                FitsInputs<typename G::template LayerAt<I>> ||
                                                Rescales<typename G::template LayerAt<I>>)...};
  return Computes<typename G::Last, Step> && std::ranges::count(scaling, false) == 2 &&
         IsLinear<typename G::template LayerAt<graph::origin(G::table, G::before_last)>>;
}(std::make_index_sequence<G::table.size>{});

template <class L, class G>
struct Objective {
  static constexpr bool by_class = std::derived_from<L, CrossEntropy>;
  static constexpr Targets targets = by_class ? Targets::classes
                                     : requires { requires L::takes_probabilities; }
                                         ? Targets::probabilities
                                         : Targets::any_values;
  static constexpr bool absorbs = requires { requires L::template absorbs<G>(); };
  /// The node whose result the loss takes.
  static constexpr std::size_t node = absorbs ? G::before_last : G::output;
  using Last = typename G::Last;

  /// `measure` needs three blocks: the targets, their weights, and one to gather shuffled rows in.
  static constexpr std::size_t room = 3 * protocol::footprint(G::outputs);

  /// The loss is a mean of this many terms for each row.
  static constexpr std::size_t terms = by_class ? 1 : G::outputs;

  /// Returns the sum of the terms, and replaces `y` by its gradient times `scale`. The workspace of
  /// `pass` begins with those three blocks.
  template <kernel::View Y>
  TYPENET_INLINE static double measure(const L& loss, const auto& pass, Y y, const auto& batch,
                                       double scale) {
    const Y t = pass.template block<G::outputs>(0, y.count);
    auto* const spare = pass.after(2 * protocol::footprint(G::outputs)).workspace;
    if (batch.all.labelled()) {
      map(t, kernel::same, kernel::Constant<0>{});
      for (std::size_t row = 0; row < y.count; ++row) {
        // A label may be out of range in a row whose weights are 0.
        t.value(row, std::min(batch.label(row), G::outputs - 1)) = 1;
      }
    } else {
      transfer(batch.fetch(batch.all.targets, spare), t);
    }
    if constexpr (IsScaled<L>) {
      constexpr std::size_t offset = G::tensors[G::table.nodes[G::last].first_tensor].offset;
      protocol::Context<std::remove_cvref_t<decltype(pass)>, Last> last{pass};
      last.weights += offset;
      map(
          t, [](auto target, auto by, auto shift) { return (target - shift) / by; }, t,
          tensor<"scale">(last), tensor<"shift">(last));
    }
    if (!batch.all.weighted()) {
      return measure_loss(loss, y, t, kernel::Constant<1>{}, scale);
    }
    const Y w = pass.template block<G::outputs>(protocol::footprint(G::outputs), y.count);
    transfer(batch.fetch(batch.all.weights, spare), w);
    return measure_loss(loss, y, t, w, scale);
  }
};

template <auto Expression>
concept WrongForALoss = !dsl::tree::uses_only<dsl::tree::TypeOf<Expression>, dsl::tree::Symbol::y,
                                              dsl::tree::Symbol::t, dsl::tree::Symbol::setting>;

template <class L>
concept HasWrongVariable = requires { requires WrongForALoss<L::expression>; } ||
                           requires { requires WrongForALoss<decltype(L::loss)::expression>; };

template <class L>
concept ScalesExpression = IsScaled<L> && requires { decltype(L::loss)::expression; } &&
                           !std::derived_from<decltype(L::loss), BinaryCrossEntropy>;

/// The type in `compile_error` that says why the loss cannot train the network, if it cannot.
template <class L, class Net>
consteval auto find_misfit() {
  using G = Graph<Net>;
  using Last = typename G::Last;
  if constexpr (!ValidNetwork<Net>) {
    return std::type_identity<NoMistake>{};
  } else if constexpr (HasWrongVariable<L>) {
    return std::type_identity<compile_error::WrongVariable<L>>{};
  } else if constexpr (IsRule<L>) {
    return std::conditional<is_threshold_layer<G>, NoMistake,
                            compile_error::RuleNeedsThreshold<L>>{};
  } else if constexpr (!G::differentiable) {
    return std::type_identity<compile_error::NoSlope<L>>{};
  } else if constexpr (IsScaled<L>) {
    return std::conditional<Rescales<Last> && G::last_takes_one_row && ScalesExpression<L>,
                            NoMistake, compile_error::ScaledNeedsRescale<L, Last>>{};
  } else if constexpr (Objective<L, G>::by_class && (Computes<Last, Sigmoid> || G::outputs == 1)) {
    return std::type_identity<compile_error::NotOneOfMany<L, Last>>{};
  } else if constexpr (std::derived_from<L, BinaryCrossEntropy> && AnySoftmax<Last>) {
    return std::type_identity<compile_error::NotIndependent<L, Last>>{};
  } else if constexpr (Objective<L, G>::by_class && G::output_shape.last() != G::outputs) {
    return std::type_identity<compile_error::NotOneRowOfClasses<L>>{};
  } else if constexpr ((Objective<L, G>::by_class || std::derived_from<L, BinaryCrossEntropy>) &&
                       !Objective<L, G>::absorbs && G::table.nodes[G::output].probabilities) {
    return std::type_identity<compile_error::TakesLogits<L>>{};
  } else {
    return std::type_identity<NoMistake>{};
  }
}

template <class L, class Net>
using Misfit = typename decltype(find_misfit<L, Net>())::type;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
