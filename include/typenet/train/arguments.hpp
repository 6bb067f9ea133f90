// Whether a trainer's arguments are a model that can change, a loss and an optimiser.
#pragma once

#include <concepts>
#include <type_traits>

#include <typenet/model/arguments.hpp>
#include <typenet/train/objective.hpp>
#include <typenet/train/optimizers.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The type in `compile_error` that says which argument is wrong, if one is.
template <class M, class L, class Optimizer>
consteval auto find_wrong_argument() {
  if constexpr (!WritableModel<M>) {
    return std::type_identity<NotWritable<M>>{};
  } else if constexpr (!M::Graph::format.is_native()) {
    return std::type_identity<compile_error::UntrainableType<>>{};
  } else if constexpr (!AnyLoss<L> || !AnyOptimizer<Optimizer>) {
    return std::type_identity<compile_error::TrainerArguments<L, Optimizer>>{};
  } else {
    return std::type_identity<NoMistake>{};
  }
}

template <class M, class L, class Optimizer>
using WrongArgument = typename decltype(find_wrong_argument<M, L, Optimizer>())::type;

/// The model that was probably meant: one of the same network that can be trained.
template <class M>
consteval auto likely_model() {
  if constexpr (requires { typename M::Basic; }) {
    return std::type_identity<Model<typename M::Net, typename M::Scalar>>{};
  } else {
    return std::conditional<AnyLayer<M>, Model<M>, Model<Input<1>>>{};
  }
}

/// The loss that was probably meant. The user may have swapped the loss and the optimiser.
template <class L, class Optimizer>
using LikelyLoss =
    std::conditional_t<AnyLoss<Optimizer>, Optimizer, std::conditional_t<AnyLoss<L>, L, MSE>>;

}  // namespace detail

template <class M, class L, class Optimizer>
class Trainer;

/// A trainer with wrong arguments. Making one gives one error. It has the members of the trainer
/// that was probably meant, so that calling them gives no more.
template <class M, class L, class Optimizer>
  requires(!std::same_as<detail::WrongArgument<M, L, Optimizer>, detail::NoMistake>)
class Trainer<M, L, Optimizer>
    : public Trainer<typename decltype(detail::likely_model<std::remove_const_t<M>>())::type,
                     detail::LikelyLoss<L, Optimizer>,
                     std::conditional_t<AnyOptimizer<Optimizer>, Optimizer, SGD>> {
 public:
  Trainer(const M& /*model*/, const auto&... /*settings*/) : Trainer(never_made()) {
    static_assert(sizeof(detail::WrongArgument<M, L, Optimizer>) > 0);
  }
  Trainer(const M&&, const auto&...)
    requires AnyModel<std::remove_const_t<M>>
  = delete;

 private:
  static Trainer& never_made();
};

}  // namespace typenet::inline TYPENET_TARGET
