// A network, or one layer, as C++ source.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <typenet/layer/batch_norm.hpp>
#include <typenet/layer/blocks.hpp>
#include <typenet/layer/dropout.hpp>
#include <typenet/layer/residual.hpp>
#include <typenet/layer/row_norm.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/layer/slice.hpp>
#include <typenet/layer/softmax.hpp>
#include <typenet/model/spelling.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Such as "Seq<Linear<8, 64>, Tanh>"; the same on every compiler and target. A struct that derives
/// from a layer, and has no `forward` of its own, is described as that layer; and so a user's
/// activation by its expression. A user's own layer is "user::" and then its static
/// `description()`, or else its name.
template <detail::AnyLayer L>
std::string describe();

namespace detail {

/// The name of a class, without its scope and template arguments, which compilers spell
/// differently.
template <class T>
std::string class_name() {
  const std::string_view signature = TYPENET_SIGNATURE;
  std::string name;
  int depth = 0;
  for (const char letter : signature.substr(signature.find("T = ") + 4)) {
    if (depth == 0 && (letter == ';' || letter == ']')) break;
    depth += letter == '<' ? 1 : 0;
    if (depth == 0) name += letter;
    depth -= letter == '>' ? 1 : 0;
  }
  return name.substr(name.rfind(':') + 1);
}

template <class E>
std::string spell_expression(const E& e) {
  if constexpr (std::same_as<E, Number>) {
    return spell_number(e.value);
  } else if constexpr (requires { E::Op::limit; }) {
    return spell_expression(min(max(e.a, -E::Op::limit), E::Op::limit));
  } else if constexpr (dsl::tree::Branch<E>) {
    std::vector operands{spell_expression(e.a), spell_expression(e.b), spell_expression(e.c)};
    std::erase(operands, "");
    return spell_call(E::Op::name, operands);
  } else {
    return std::same_as<E, dsl::tree::NoOperand> ? "" : "dsl::x";
  }
}

/// "Name<sizes, settings>", without the last settings while they have their defaults.
inline std::string spell_layer(std::string_view name, std::initializer_list<std::size_t> sizes,
                               std::vector<double> settings = {},
                               std::vector<double> defaults = {}) {
  for (; !defaults.empty() && settings.back() == defaults.back(); defaults.pop_back())
    settings.pop_back();
  std::vector<std::string> arguments;
  for (const std::size_t size : sizes) arguments.push_back(std::to_string(size));
  for (const double setting : settings) arguments.push_back(spell_number(setting));
  return spell_template(name, arguments);
}

template <class... L>
std::string spell_parent(std::string_view name) {
  return spell_template(name, std::array<std::string, sizeof...(L)>{describe<L>()...});
}

// Overload resolution picks the nearest base.
// clang-format off
inline std::string spell(const Identity*) { return "Identity"; }
inline std::string spell(const Step*) { return "Step"; }
inline std::string spell(const Sigmoid*) { return "Sigmoid"; }
inline std::string spell(const Tanh*) { return "Tanh"; }
inline std::string spell(const ReLU*) { return "ReLU"; }
inline std::string spell(const GELU*) { return "GELU"; }
inline std::string spell(const GELUTanh*) { return "GELUTanh"; }
inline std::string spell(const SiLU*) { return "SiLU"; }
inline std::string spell(const Softplus*) { return "Softplus"; }
inline std::string spell(const Softmax*) { return "Softmax"; }
inline std::string spell(const LogSoftmax*) { return "LogSoftmax"; }
template <Number A> std::string spell(const LeakyReLU<A>*) { return spell_layer("LeakyReLU", {}, {A.value}); }
template <Number A> std::string spell(const ELU<A>*) { return spell_layer("ELU", {}, {A.value}); }
template <Number A, Number B> std::string spell(const Clamp<A, B>*) { return spell_layer("Clamp", {}, {A.value, B.value}); }
template <Number P> std::string spell(const Dropout<P>*) { return spell_layer("Dropout", {}, {P.value}); }
template <std::size_t N> std::string spell(const Input<N>*) { return spell_layer("Input", {N}); }
template <std::size_t N> std::string spell(const MinMax<N>*) { return spell_layer("MinMax", {N}); }
template <std::size_t N> std::string spell(const Rescale<N>*) { return spell_layer("Rescale", {N}); }
template <std::size_t N, Number E> std::string spell(const Standardize<N, E>*) { return spell_layer("Standardize", {N}, {E.value}, {0}); }
template <std::size_t N, Number E> std::string spell(const LayerNorm<N, E>*) { return spell_layer("LayerNorm", {N}, {E.value}, {1e-5}); }
template <std::size_t N, Number E> std::string spell(const RMSNorm<N, E>*) { return spell_layer("RMSNorm", {N}, {E.value}); }
template <std::size_t N, Number E, Number M> std::string spell(const BatchNorm<N, E, M>*) { return spell_layer("BatchNorm", {N}, {E.value, M.value}, {1e-5, 0.1}); }
template <std::size_t A, std::size_t B> std::string spell(const Slice<A, B>*) { return spell_layer("Slice", {A, B}); }
template <std::size_t I, std::size_t H, std::size_t O> std::string spell(const SwiGLU<I, H, O>*) { return spell_layer("SwiGLU", {I, H, O}); }
template <class... L> std::string spell(const Seq<L...>*) { return spell_parent<L...>("Seq"); }
template <class... L> std::string spell(const Residual<L...>*) { return spell_parent<L...>("Residual"); }
template <class A, class B> std::string spell(const Gated<A, B>*) { return spell_parent<A, B>("Gated"); }
// clang-format on

template <std::size_t In, std::size_t Out, class Bias>
std::string spell(const Linear<In, Out, Bias>* /*layer*/) {
  std::string text = spell_layer("Linear", {In, Out});
  return std::same_as<Bias, NoBias> ? text.insert(text.size() - 1, ", NoBias") : text;
}

template <auto Expression>
std::string spell(const Activation<Expression>* /*layer*/) {
  return spell_template("Activation",
                        std::array{activation_argument(spell_expression(Expression))});
}

// The layers that have a `forward`, which a derived one may hide.
// clang-format off
Softmax base_of(const Softmax*);
LogSoftmax base_of(const LogSoftmax*);
template <Number P> Dropout<P> base_of(const Dropout<P>*);
template <std::size_t N> MinMax<N> base_of(const MinMax<N>*);
template <std::size_t N> Rescale<N> base_of(const Rescale<N>*);
template <std::size_t N, Number E> Standardize<N, E> base_of(const Standardize<N, E>*);
template <std::size_t N, Number E> LayerNorm<N, E> base_of(const LayerNorm<N, E>*);
template <std::size_t N, Number E> RMSNorm<N, E> base_of(const RMSNorm<N, E>*);
template <std::size_t N, Number E, Number M> BatchNorm<N, E, M> base_of(const BatchNorm<N, E, M>*);
template <std::size_t I, std::size_t O, class B> Linear<I, O, B> base_of(const Linear<I, O, B>*);
// clang-format on

template <class L>
struct Via : L {};

/// In this, `forward` is ambiguous just if `L` has one of its own.
template <class L, class Base>
struct Beside : Via<L>, Via<Base> {};

template <class L, class Base>
concept ComputesAs = std::same_as<L, Base> ||
                     (!std::is_final_v<L> && requires { Beside<L, Base>::forward(0, 0, 0); });

/// Whether `spell` says all that `L` computes.
template <class L>
concept BuiltIn = requires(const L* layer) { detail::spell(layer); } && !requires(const L* layer) {
  requires !ComputesAs<L, decltype(detail::base_of(layer))>;
};

}  // namespace detail

template <detail::AnyLayer L>
std::string describe() {
  if constexpr (requires { L::description(); }) {
    return std::string{"user::"}.append(L::description());
  } else if constexpr (detail::Labelled<L>) {
    return detail::spell_template(
        "Named", std::array{detail::spell_text(L::label.view()), describe<typename L::Inner>()});
  } else if constexpr (detail::BuiltIn<L>) {
    return detail::spell(static_cast<const L*>(nullptr));
  } else {
    return "user::" + detail::class_name<L>();
  }
}

}  // namespace typenet::inline TYPENET_TARGET
