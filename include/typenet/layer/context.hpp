// What a layer is given beside its rows: the mode, its tensors, its gradients and its workspace.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <typenet/core/diagnostics.hpp>
#include <typenet/core/team.hpp>
#include <typenet/kernel/block.hpp>
#include <typenet/kernel/sparse.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

enum class Mode : std::uint8_t {
  inference,
  jacobian,  ///< Evaluation, followed by a `backward` that gives only `dx`.
  training,
};

/// The workspace that a block takes, for each row.
constexpr std::size_t footprint(std::size_t features) {
  return detail::round_up(features, detail::line);
}

/// One trip of some rows through a network.
template <class L, Mode M, detail::NumberFormat Format = detail::NumberFormat{}>
struct Pass {
  using Layout = L;
  using Scalar = typename L::Scalar;
  static constexpr detail::NumberFormat format = Format;  ///< How the matrices are stored.
  static constexpr bool training = M == Mode::training;
  /// Whether `backward` follows.
  static constexpr bool keeps = M != Mode::inference;

  const Scalar* weights;
  Scalar* workspace;
  std::size_t capacity;  ///< The rows that the workspace has room for.
  Scalar* gradients = nullptr;
  std::uint64_t key = 0;               ///< It seeds random numbers, and differs by step and layer.
  std::size_t first_row = 0;           ///< Its index among this thread's or process's rows.
  const Team<Scalar>* team = nullptr;  ///< It is set if others have the rest of the batch.
  bool* doubtful = nullptr;            ///< See `MatrixGradient`.
  bool weights_known_finite = false;

  /// The same pass, with a workspace that begins `room` values a row further on.
  [[nodiscard]] TYPENET_INLINE constexpr Pass after(std::size_t room) const {
    Pass inner = *this;
    inner.workspace += room * capacity;
    return inner;
  }

  /// The block of `count` rows that begins `room` into the workspace.
  template <std::size_t Features>
  [[nodiscard]] TYPENET_INLINE constexpr detail::kernel::Block<Scalar, L, Features> block(
      std::size_t room, std::size_t count) const {
    return {{count}, workspace + room * capacity};
  }
};

/// A pass that has reached the layer `Code`.
template <class P, class Code>
struct Context : P {
  static constexpr auto tensors = detail::laid_out(Code::tensors, P::format);
};

template <class Context, Literal Name, class T>
TYPENET_INLINE constexpr auto view_of(T* values) {
  constexpr std::size_t index = detail::find_tensor(Context::tensors, Name.view());
  if constexpr (index == Context::tensors.size()) {
    static_assert(sizeof(compile_error::UnknownTensor<compile_error::Called<Name>>) > 0);
  } else {
    constexpr Tensor tensor = Context::tensors[index];
    constexpr std::size_t offset = tensor.offset;
    constexpr bool expands = tensor.along_rows();
    if constexpr (tensor.is_matrix) {
      return detail::kernel::Matrix<T, expands ? tensor.columns : tensor.rows,
                                    tensor.panels().width, expands, tensor.format>{values + offset};
    } else {
      return detail::kernel::Vector<T, tensor.columns, Context::Layout::lanes>{values + offset};
    }
  }
}

/// The layer's tensor of this name: a `Matrix` or a `Vector`.
template <Literal Name, class P, class Code>
TYPENET_INLINE constexpr auto tensor(const Context<P, Code>& context) {
  const auto view = view_of<Context<P, Code>, Name>(context.weights);
  if constexpr (P::keeps || detail::kernel::View<decltype(view)>) {
    return view;
  } else {
    return detail::kernel::CheckedMatrix<std::remove_const_t<decltype(view)>>{
        view, context.weights_known_finite};
  }
}

/// Its gradient, to add to. Outside training it is `Discard`.
template <Literal Name, class P, class Code>
TYPENET_INLINE constexpr auto gradient(const Context<P, Code>& context) {
  if constexpr (!P::training) {
    return detail::kernel::Discard{};
  } else if constexpr (const auto view = view_of<Context<P, Code>, Name>(context.gradients);
                       detail::kernel::View<decltype(view)>) {
    return view;
  } else {
    return detail::kernel::MatrixGradient<std::remove_const_t<decltype(view)>>{
        view, context.first_row == 0, context.doubtful};
  }
}

/// The widths of the blocks that the layer `Code` asks for, when its input is `Inputs` wide.
template <class Code, std::size_t Inputs>
inline constexpr auto block_widths = [] {
  if constexpr (requires { Code::blocks.size(); }) {
    return Code::blocks;
  } else {
    std::array<std::size_t, Code::blocks> widths{};
    widths.fill(Inputs);
    return widths;
  }
}();

/// The workspace that the first `count` of those blocks take, for each row.
constexpr std::size_t footprint(const auto& widths, std::size_t count) {
  std::size_t room = 0;
  for (std::size_t i = 0; i < count; ++i) {
    room += footprint(static_cast<std::size_t>(widths[i]));
  }
  return room;
}

/// A block of the layer's own, with the rows of its input `x`. It lasts from `forward` to
/// `backward`.
template <std::size_t Index = 0, class P, class Code, detail::kernel::View X>
  requires(Index < block_widths<Code, X::features>.size())
TYPENET_INLINE constexpr auto kept(const Context<P, Code>& context, const X& x) {
  constexpr auto widths = block_widths<Code, X::features>;
  constexpr std::size_t room = footprint(widths, Index);
  return context.template block<widths[Index]>(room, x.count);
}

}  // namespace typenet::inline TYPENET_TARGET::protocol
