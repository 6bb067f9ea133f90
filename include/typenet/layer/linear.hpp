#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <typenet/kernel/multiply.hpp>
#include <typenet/kernel/outer.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

struct WithBias {};
struct NoBias {};

/// y = weight x + bias.
template <std::size_t In, std::size_t Out, class Bias = WithBias>
struct Linear : protocol::Layer {
  static constexpr bool biased = std::same_as<Bias, WithBias>;
  static constexpr detail::Record<Linear> record{"Linear", {In, Out, {"NoBias", biased}}};
  static constexpr protocol::Fault fault =
      first_of(protocol::unless(In > 0 && Out > 0, protocol::Fault::zero_width),
               protocol::unless(biased || std::same_as<Bias, NoBias>, protocol::Fault::not_a_bias));

  using Takes = protocol::Shape<In>;
  using Gives = protocol::Shape<Out>;
  static constexpr bool reads_values = detail::kernel::along_outputs(Out, In);

  static constexpr auto tensors = [] {
    if constexpr (biased) {
      return std::array{protocol::matrix("weight", Out, In), protocol::bias("bias", Out, In)};
    } else {
      return std::array{protocol::matrix("weight", Out, In)};
    }
  }();

  TYPENET_INLINE static constexpr void forward(auto context, auto x, auto y) {
    if constexpr (biased) {
      multiply(y, tensor<"weight">(context), x, tensor<"bias">(context));
    } else {
      multiply(y, tensor<"weight">(context), x);
    }
  }

  TYPENET_INLINE static void backward(auto context, auto x, auto dy, auto dx) {
    if constexpr (biased) {
      add_rows(gradient<"bias">(context), detail::kernel::same, dy);
    }
    add_outer(gradient<"weight">(context), dy, x);
    multiply(dx, transposed(tensor<"weight">(context)), dy);
  }
};

namespace detail {

template <std::size_t In, std::size_t Out, class Bias>
void is_linear(const Linear<In, Out, Bias>&);

template <class L>
concept IsLinear = requires(L layer) { is_linear(layer); };

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
