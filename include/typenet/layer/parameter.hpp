#pragma once

#include <array>
#include <cstddef>

#include <typenet/layer/relabel.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Ignores its input, and gives its trained tensor `value`, which starts at zero.
template <std::size_t... Sizes>
struct Parameter : protocol::Layer {
  static constexpr detail::Record<Parameter> record{"Parameter", {Sizes...}};
  static constexpr protocol::Fault fault = detail::shape_fault<Sizes...>;
  /// A layer with this member is given no input to read, and writes its result as one flat row.
  static constexpr detail::Dimensions source_of{Sizes...};
  static constexpr std::array tensors{protocol::parameter("value", source_of, 0)};
  static constexpr bool reads_values = true;

  TYPENET_INLINE static constexpr void forward(auto context, auto /*x*/, auto y) {
    map(y, detail::kernel::same, tensor<"value">(context));
  }

  TYPENET_INLINE static void backward(auto context, auto /*x*/, auto dy, auto /*dx*/) {
    add_rows(gradient<"value">(context), detail::kernel::same, dy);
  }
};

namespace detail {

template <class L>
concept IsSource = requires { L::source_of; };

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
