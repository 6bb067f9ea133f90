// The node, the edges and the fault of a single layer, once the shape that reaches it is known.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

#include <typenet/graph/table.hpp>
#include <typenet/layer/keep.hpp>
#include <typenet/layer/parameter.hpp>
#include <typenet/layer/softmax.hpp>

namespace typenet::inline TYPENET_TARGET::detail::graph {

/// The derivative of an expression in `Count` variables by variable K. In it, variable number
/// `Count` is the expression's own value.
template <auto Expression, std::size_t K, std::size_t Count>
inline constexpr auto partial = dsl::tree::derivative<Expression, dsl::in<K>, dsl::in<Count>>;

/// The edges of an expression. Node 0 stands in for each operand that it uses.
template <auto Expression, std::size_t... K>
constexpr std::array<Edge, sizeof...(K)> edges_of(std::index_sequence<K...> /*operands*/) {
  using dsl::tree::is, dsl::tree::TypeOf;
  constexpr std::size_t count = sizeof...(K);
  return {Edge{dsl::tree::mentions<TypeOf<Expression>, K> ? 0 : absent,
               is(partial<Expression, K, count>, 0)   ? Edge::zero
               : is(partial<Expression, K, count>, 1) ? Edge::one
                                                      : Edge::other,
               dsl::tree::variables<TypeOf<partial<Expression, K, count>>>}...};
}

/// What is known of a layer that holds no others.
struct Leaf {
  GraphNode node;
  protocol::Fault fault{};
  Edge edge{0};
};

template <class L, class Shape>
struct BoundTo {
  using Code = L;
};

template <class L, class Shape>
  requires requires { typename L::template Bound<Shape>; }
struct BoundTo<L, Shape> {
  using Code = typename L::template Bound<Shape>;
};

/// The type that has the tensors and functions of the layer `L`, for an input of this shape.
template <class L, Dimensions In>
using CodeOf = typename BoundTo<L, protocol::Shape<In[In.index_of(L::works_along)]>>::Code;

/// The fault of a layer that takes `width` values along that axis, or any number if that is 0.
constexpr protocol::Fault width_fault(Dimensions shape, int axis, std::size_t width) {
  const std::size_t index = shape.index_of(axis);
  if (axis != protocol::any_axis && !shape.has_axis(axis)) {
    return {protocol::Fault::no_such_axis, {}, shape};
  }
  if (width == 0 || width == shape[index]) {
    return {};
  }
  return width == shape.count()
             ? protocol::Fault{protocol::Fault::needs_flatten, {width}, shape}
             : protocol::Fault{protocol::Fault::layer_width, shape.with(index, width), shape};
}

template <class L, Dimensions In>
constexpr Leaf computing_leaf() {
  using Code = CodeOf<L, In>;
  static_assert(
      Code::works_along == L::works_along || Code::works_along == -1,
      "works_along belongs in the layer itself, since it decides the shape that Bound is given");
  constexpr std::size_t axis = In.index_of(L::works_along);
  constexpr auto blocks = protocol::block_widths<Code, In[axis]>;
  Leaf leaf{{.kind = GraphNode::layer,
             .shape = Code::Gives::features == 0 ? In : In.with(axis, Code::Gives::features),
             .axis = axis,
             .workspace = protocol::footprint(blocks, blocks.size()),
             .any_axis = BuiltIn<L> && blocks.empty() && L::works_along == protocol::any_axis,
             .reads_values = BuiltIn<L> && Code::reads_values,
             .may_slice = !BuiltIn<L>,
             .whole_batch = Code::whole_batch,
             .differentiable = Code::differentiable,
             .probabilities = std::derived_from<L, Softmax>},
            first_of(width_fault(In, L::works_along, L::Takes::features), L::fault, Code::fault),
            {0, Code::differentiable ? Edge::other : Edge::zero}};
  if constexpr (IsSource<L>) {
    leaf.node.kind = GraphNode::source;
    leaf.node.shape = L::source_of;
    leaf.edge.node = absent;
  }
  return leaf;
}

template <class L, Dimensions In>
constexpr Leaf activation_leaf() {
  static_assert(
      !HasForward<L>,
      "an activation is its expression: for a forward of your own, derive from protocol::Layer");
  if constexpr (L::passive || L::fault.kind != protocol::Fault::none) {
    return {{.shape = In, .passive = true}, L::fault};
  } else {
    return {{.kind = GraphNode::elementwise,
             .shape = In,
             .hazardous = dsl::tree::has_hazard<dsl::tree::TypeOf<L::expression>>,
             .rectifies = Computes<L, ReLU>,
             .probabilities = Computes<L, Sigmoid>},
            width_fault(In, -1, L::Takes::features),
            edges_of<L::expression>(std::index_sequence<0>{})[0]};
  }
}

template <class L, Dimensions In>
constexpr Leaf relabelling_leaf() {
  constexpr protocol::Fault fault = first_of(L::fault, L::fault_on(In));
  if constexpr (fault.kind != protocol::Fault::none) {
    return {{.shape = In}, fault};
  } else if constexpr (Reorders<L>) {
    return {{.kind = GraphNode::relabel,
             .shape = L::relabelled(Strided::dense(In)).shape,
             .relabelled = L::relabelled}};
  } else {
    constexpr bool passive = requires { requires L::passive; };
    return {{.shape = L::reshaped(In), .passive = passive}};
  }
}

template <class L, Dimensions In>
constexpr Leaf leaf_of() {
  if constexpr (!AnyLayer<L>) {
    return {{.shape = In}, {protocol::Fault::not_a_layer}};
  } else if constexpr (Sequence<L>) {
    return {{.shape = In, .passive = true}};
  } else if constexpr (IsKeep<L>) {
    return {{.shape = In, .kept_as = L::kept_as.view(), .is_keep = true}};
  } else if constexpr (Elementwise<L>) {
    return activation_leaf<L, In>();
  } else if constexpr (std::derived_from<L, Relabelling>) {
    return relabelling_leaf<L, In>();
  } else {
    return computing_leaf<L, In>();
  }
}

/// What is known of a join with `Count` branches.
template <std::size_t Count>
struct Junction {
  GraphNode node;
  protocol::Fault fault{};
  std::array<Edge, Count> edges{};
};

template <class L, std::size_t Count>
constexpr Junction<Count> junction_of(Dimensions input, std::array<Dimensions, Count> branches) {
  Junction<Count> join{
      {.shape = input},
      first_of(protocol::unless(Count > 0, protocol::Fault::zero_width), L::fault)};
  join.edges.fill({0});
  if constexpr (Count > 0 && L::fault.kind == protocol::Fault::none) {
    Dimensions& shape = join.node.shape = branches[0];
    join.fault = width_fault(shape, L::works_along, 0);
    for (std::size_t i = 1; i < Count && join.fault.kind == protocol::Fault::none; ++i) {
      join.fault = L::fault_on(shape, branches[i]);
      shape = L::joined(shape, branches[i]);
    }
    if constexpr (HasExpression<L>) {
      join.node.kind = GraphNode::elementwise;
      join.node.hazardous = dsl::tree::has_hazard<dsl::tree::TypeOf<L::expression>>;
      join.edges = edges_of<L::expression>(std::make_index_sequence<Count>{});
    } else if constexpr (Count > 1) {
      join.node.kind = GraphNode::concat;
      join.node.axis = shape.index_of(L::works_along);
    }
  }
  return join;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::graph
