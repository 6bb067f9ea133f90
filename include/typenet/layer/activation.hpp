// Elementwise layers. Each is one expression, from which its derivative is made.
#pragma once

#include <array>
#include <concepts>
#include <numbers>

#include <typenet/dsl/derivative.hpp>
#include <typenet/dsl/evaluate.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Applies an expression in `dsl::x` to each value. It has no pass of its own: the layer before it
/// applies it while writing, and the layer after it applies the slope.
template <auto Expression>
struct Activation : protocol::Layer {
  using Function = Activation;
  static constexpr detail::Record<Activation> record{"Activation", {protocol::Setting::expression}};

  static constexpr auto expression = Expression;
  static constexpr protocol::Fault fault =
      protocol::unless(dsl::tree::uses_only<dsl::tree::TypeOf<Expression>, dsl::tree::Symbol::x>,
                       protocol::Fault::wrong_variable);
  static constexpr bool passive = dsl::tree::identical(Expression, dsl::x);

  template <detail::simd::AnyPack P>
  TYPENET_INLINE static constexpr P value(P input) {
    return dsl::tree::evaluate<Expression>(std::array{input});
  }

  template <detail::simd::AnyPack P>
  TYPENET_INLINE static constexpr P slope(P input, P result) {
    constexpr auto derivative = dsl::tree::derivative<Expression, dsl::x, dsl::in<1>>;
    return dsl::tree::evaluate<derivative>(std::array{input, result});
  }
};

namespace dsl::activations {

using std::numbers::sqrt2, std::numbers::inv_sqrtpi;

/// An activation that a description calls by its name, and not by its expression.
template <Literal Name, auto Expression, Number... Settings>
struct Standard : Activation<Expression> {
  static constexpr detail::Record<Standard> record{Name.view(), {Settings...}};
};

struct Identity : Standard<"Identity", x> {};
struct Step : Standard<"Step", where(x >= 0, 1, 0)> {};
struct Sigmoid : Standard<"Sigmoid", sigmoid(x)> {};
struct Tanh : Standard<"Tanh", tanh(x)> {};
struct ReLU : Standard<"ReLU", max(x, 0)> {};
struct GELU : Standard<"GELU", 0.5 * x * (1 + erf(x * (1 / sqrt2)))> {};

/// Past 9 the tanh in `GELUTanh` is 1 or -1, and the cube of a large input would overflow.
inline constexpr auto bounded_x = tree::make<tree::Within<9>>(x);
inline constexpr double gelu_factor = sqrt2 * inv_sqrtpi;
inline constexpr auto gelu_cubic =
    (gelu_factor + gelu_factor * 0.044715 * square(bounded_x)) * bounded_x;
struct GELUTanh : Standard<"GELUTanh", 0.5 * x + 0.5 * x * tanh(gelu_cubic)> {};

struct SiLU : Standard<"SiLU", x * sigmoid(x)> {};
struct Softplus : Standard<"Softplus", softplus(x)> {};

template <Number Alpha = 0.01>
struct LeakyReLU : Standard<"LeakyReLU", where(0 < x, x, Alpha* x), Alpha> {};

inline constexpr auto expm1_of_x = tree::make<tree::Expm1OfNegative>(x);
template <Number Alpha = 1>
struct ELU : Standard<"ELU", where(0 < x, x, Alpha* expm1_of_x), Alpha> {};

template <Number Low, Number High>
struct Clamp : Standard<"Clamp", min(max(x, Low), High), Low, High> {
  static constexpr protocol::Fault fault =
      protocol::unless(Low.value <= High.value, protocol::Fault::reversed_bounds);
};

}  // namespace dsl::activations

using dsl::activations::GELU, dsl::activations::GELUTanh, dsl::activations::SiLU;
using dsl::activations::Identity, dsl::activations::Step, dsl::activations::Sigmoid;
using dsl::activations::Softplus, dsl::activations::ELU, dsl::activations::Clamp;
using dsl::activations::Tanh, dsl::activations::ReLU, dsl::activations::LeakyReLU;
using Swish = SiLU;

namespace detail {

template <class L>
concept Elementwise = requires { typename L::Function; };

/// Whether `L` has the expression of the activation `A`, under whatever name.
template <class L, class A>
concept Computes = std::derived_from<L, typename A::Function>;

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
