// The layers that give one input to several branches, and join the results.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <typenet/layer/activation.hpp>
#include <typenet/layer/seq.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The base of such a layer. Each has:
///
/// - `Branches`, a `Seq` that lists them;
/// - `WithBranches<B...>`, the same layer around others;
/// - `fault_on(a, b)` and `joined(a, b)`, for the shape `a` of its results so far and the shape `b`
///   of the next.
struct Join : protocol::Layer {
  /// Whether a branch adds its index to the names of its tensors.
  static constexpr bool numbers_branches = true;
};

template <class L>
concept HasExpression = requires { L::expression; };

/// The gradient of a `Combine` needs two variables more than its branches.
inline constexpr std::size_t most_combined = dsl::tree::most_variables - 2;

/// With no branches, any expression will do, since the fault is reported.
template <std::size_t... I>
constexpr auto sum_of_branches(std::index_sequence<I...> /*branches*/) {
  if constexpr (sizeof...(I) == 0) {
    return Number{0};
  } else {
    return (... + dsl::in<I>);
  }
}

}  // namespace detail

/// The results of the branches, one after another along an axis.
template <int Axis, class... B>
struct ConcatAlong : detail::Join {
  static constexpr detail::Record<ConcatAlong, B...> record{"ConcatAlong", {Axis}};
  static constexpr int works_along = Axis;
  using Branches = Seq<B...>;
  template <class... Others>
  using WithBranches = ConcatAlong<Axis, Others...>;

  static constexpr protocol::Fault fault_on(detail::Dimensions a, detail::Dimensions b) {
    const std::size_t axis = a.index_of(Axis);
    return protocol::unless(a.with(axis, 1) == b.with(axis, 1), protocol::Fault::branch_width, a,
                            b);
  }
  static constexpr detail::Dimensions joined(detail::Dimensions a, detail::Dimensions b) {
    const std::size_t axis = a.index_of(Axis);
    return a.with(axis, a[axis] + b[axis]);
  }
};

/// The results of the branches side by side, along the last axis.
template <class... B>
struct Concat : ConcatAlong<-1, B...> {
  static constexpr detail::Record<Concat, B...> record{"Concat"};
  template <class... Others>
  using WithBranches = Concat<Others...>;
};

/// An expression in the results of the branches, `dsl::in<0>`, `dsl::in<1>` and so on, value by
/// value. Their shapes broadcast as NumPy's do.
template <auto Expression, class... B>
struct Combine : detail::Join {
  static constexpr detail::Record<Combine, B...> record{"Combine", {protocol::Setting::expression}};
  static constexpr auto expression = Expression;
  using Branches = Seq<B...>;
  template <class... Others>
  using WithBranches = Combine<Expression, Others...>;

  static constexpr protocol::Fault fault = first_of(
      protocol::unless(
          dsl::tree::Expression<dsl::tree::TypeOf<Expression>> &&
              dsl::tree::uses_only<dsl::tree::TypeOf<Expression>, dsl::tree::Symbol::in>,
          protocol::Fault::wrong_variable),
      protocol::unless(sizeof...(B) <= detail::most_combined &&
                           detail::bit_count(dsl::tree::variables<dsl::tree::TypeOf<Expression>>) <=
                               sizeof...(B),
                       protocol::Fault::no_such_branch));

  static constexpr protocol::Fault fault_on(detail::Dimensions a, detail::Dimensions b) {
    bool agree = true;
    for (std::size_t back = 1; back <= std::min(a.rank, b.rank); ++back) {
      const std::size_t sizes[]{a[a.rank - back], b[b.rank - back]};
      agree = agree && (sizes[0] == sizes[1] || sizes[0] == 1 || sizes[1] == 1);
    }
    return protocol::unless(agree, protocol::Fault::branch_width, a, b);
  }
  static constexpr detail::Dimensions joined(detail::Dimensions a, detail::Dimensions b) {
    if (a.rank < b.rank) {
      std::swap(a, b);
    }
    for (std::size_t back = 1; back <= b.rank; ++back) {
      a.sizes[a.rank - back] = std::max(a[a.rank - back], b[b.rank - back]);
    }
    return a;
  }
};

/// The sum of the branches' results.
template <class... B>
struct Sum : Combine<detail::sum_of_branches(std::index_sequence_for<B...>{}), B...> {
  static constexpr detail::Record<Sum, B...> record{"Sum"};
  template <class... Others>
  using WithBranches = Sum<Others...>;
};

/// A(x) * B(x).
template <class A, class B>
struct Gated : Combine<dsl::in<0> * dsl::in<1>, A, B> {
  static constexpr detail::Record<Gated, A, B> record{"Gated"};
  template <class First, class Second>
  static Gated<First, Second> around(First, Second);
  template <class... Others>
  using WithBranches = decltype(around(Others{}...));
};

/// x + Seq<L...>(x). The tensors of child i are named under "i.".
template <class... L>
struct Residual : Sum<Seq<>, Seq<L...>> {
  static constexpr detail::Record<Residual, L...> record{"Residual"};
  static constexpr bool numbers_branches = false;

  template <class... Body>
  static Residual<Body...> around(Seq<>, Seq<Body...>);
  template <class... Others>
  using WithBranches = decltype(around(Others{}...));
};

}  // namespace typenet::inline TYPENET_TARGET
