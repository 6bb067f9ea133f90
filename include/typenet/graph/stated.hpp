// Finds the shape of a network's input, from the first layer that states one.
#pragma once

#include <concepts>
#include <initializer_list>

#include <typenet/layer/keep.hpp>
#include <typenet/layer/parameter.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// What a layer tells of the shape that reaches it.
struct Statement {
  Dimensions shape{};  ///< It has no axes if the layer states none.
  /// Whether the layers after it can tell nothing more, since it states a shape or changes it.
  bool settles = false;
};

constexpr Statement first_that_settles(std::initializer_list<Statement> layers) {
  for (const Statement& layer : layers) {
    if (layer.settles) {
      return layer;
    }
  }
  return {};
}

constexpr Statement of_branches(std::initializer_list<Statement> branches, bool changes_shape) {
  bool all_settle = true;
  for (const Statement& branch : branches) {
    if (branch.shape.rank > 0) {
      return branch;
    }
    all_settle = all_settle && branch.settles;
  }
  return {{}, changes_shape || all_settle};
}

template <class L>
consteval Statement find_statement();

template <class L>
inline constexpr Statement statement = find_statement<L>();

template <class L>
consteval Statement find_statement() {
  if constexpr (!AnyLayer<L>) {
    return {};
  } else if constexpr (Labelled<L>) {
    return statement<typename L::Inner>;
  } else if constexpr (IsFrozen<L>) {
    return statement<typename L::Thawed>;
  } else if constexpr (Sequence<L>) {
    return []<class... Child>(Seq<Child...>) {
      return first_that_settles({statement<Child>...});
    }(typename L::Children{});
  } else if constexpr (std::derived_from<L, Composite>) {
    return statement<typename L::Parts>;
  } else if constexpr (std::derived_from<L, Join>) {
    return []<class... Branch>(Seq<Branch...>) {
      return of_branches({statement<Branch>...}, !HasExpression<L>);
    }(typename L::Branches{});
  } else if constexpr (requires { L::stated_input; }) {
    return {L::stated_input, true};
  } else if constexpr (L::Takes::features != 0) {
    return {{L::Takes::features}, true};
  } else {
    return {{}, L::Gives::features != 0 || IsFrom<L> || IsSource<L> || Reorders<L>};
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
