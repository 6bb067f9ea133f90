// A loss paired with a network: whether they fit, which part of the network runs, and the measure.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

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
inline constexpr bool is_threshold_layer = hana::unpack(typename G::Nodes{}, []<class... N>(N...) {
  const int scaling =
      (0 + ... + (N::passive || FitsInputs<typename N::Layer> || Rescales<typename N::Layer>));
  if constexpr (Computes<typename G::Last, Step>) {
    return IsLinear<typename G::BeforeLast::LastCode> && scaling + 2 == sizeof...(N);
  }
  return false;
});

template <class L, class G>
struct Objective {
  static constexpr bool by_class = std::derived_from<L, CrossEntropy>;
  static constexpr Targets targets = by_class ? Targets::classes
                                     : requires { requires L::takes_probabilities; }
                                         ? Targets::probabilities
                                         : Targets::any_values;
  static constexpr bool absorbs = requires { requires L::template absorbs<G>(); };
  using Chain = std::conditional_t<absorbs, typename G::BeforeLast, typename G::Whole>;
  using Last = typename G::Last;

  /// The workspace that `measure` takes: targets, weights, and either of them gathered.
  static constexpr std::size_t room = 3 * footprint(G::outputs);

  /// The terms of the mean that each row has.
  static constexpr std::size_t terms = by_class ? 1 : G::outputs;

  /// `pass` has its workspace at `room`, and the whole network's weights.
  template <kernel::View Y>
  TYPENET_INLINE static double measure(const L& loss, const auto& pass, Y y, const auto& batch,
                                       double scale) {
    const Y t = pass.template block<G::outputs>(0, y.count);
    auto* const spare = pass.part(0, 0, 2 * footprint(G::outputs)).workspace;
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
      const protocol::Context<std::remove_cvref_t<decltype(pass)>, Last> last{
          pass.part(0, Chain::extent, 0)};
      map(
          t, [](auto target, auto by, auto shift) { return (target - shift) / by; }, t,
          tensor<"scale">(last), tensor<"shift">(last));
    }
    if (!batch.all.weighted()) {
      return measure_loss(loss, y, t, kernel::Constant<1>{}, scale);
    }
    const Y w = pass.template block<G::outputs>(footprint(G::outputs), y.count);
    transfer(batch.fetch(batch.all.weights, spare), w);
    return measure_loss(loss, y, t, w, scale);
  }
};

template <class L>
concept MentionsX =
    dsl::tree::mentions<dsl::tree::TypeOf<L::expression>, dsl::tree::Symbol::x> ||
    dsl::tree::mentions<dsl::tree::TypeOf<decltype(L::loss)::expression>, dsl::tree::Symbol::x>;

template <class L>
concept ScalesExpression = IsScaled<L> && requires { decltype(L::loss)::expression; } &&
                           !std::derived_from<decltype(L::loss), BinaryCrossEntropy>;

/// The type in `compile_error` that says why the loss cannot train the network, if it cannot.
template <class L, class Net>
consteval auto find_misfit() {
  using G = GraphOf<Net>;
  using Last = typename G::Last;
  if constexpr (!ValidNetwork<Net>) {
    return std::type_identity<NoMistake>{};
  } else if constexpr (MentionsX<L>) {
    return std::type_identity<compile_error::WrongVariable<L>>{};
  } else if constexpr (IsRule<L>) {
    return std::conditional<is_threshold_layer<G>, NoMistake,
                            compile_error::RuleNeedsThreshold<L>>{};
  } else if constexpr (!G::Whole::differentiable) {
    return std::type_identity<compile_error::NoSlope<L>>{};
  } else if constexpr (IsScaled<L>) {
    return std::conditional<Rescales<Last> && ScalesExpression<L>, NoMistake,
                            compile_error::ScaledNeedsRescale<L, Last>>{};
  } else if constexpr (Objective<L, G>::by_class && (Computes<Last, Sigmoid> || G::outputs == 1)) {
    return std::type_identity<compile_error::NotOneOfMany<L, Last>>{};
  } else if constexpr (std::derived_from<L, BinaryCrossEntropy> && AnySoftmax<Last>) {
    return std::type_identity<compile_error::NotIndependent<L, Last>>{};
  } else {
    return std::type_identity<NoMistake>{};
  }
}

template <class L, class Net>
using Misfit = typename decltype(find_misfit<L, Net>())::type;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
