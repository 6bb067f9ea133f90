// A chain between users' rows: it brings them into the workspace, and runs the chain there.
#pragma once

#include <cstddef>

#include <typenet/kernel/transfer.hpp>
#include <typenet/layer/context.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The workspace holds the input, then the output, then the chain's own.
template <class Chain>
struct Program {
  static constexpr std::size_t output_room = protocol::footprint(Chain::inputs);
  static constexpr std::size_t chain_room = output_room + protocol::footprint(Chain::outputs);
  static constexpr std::size_t scratch = chain_room + Chain::scratch;
  static constexpr std::size_t tape = chain_room + Chain::tape;

  /// The rows as a block: where they lie if the chain can read them there, or else a copy.
  template <class Pass, class T>
  TYPENET_INLINE static constexpr auto input(const Pass& pass,
                                             RowView<const T, Chain::inputs> rows) {
    using Layout = typename Pass::Layout;
    constexpr std::size_t width = Chain::inputs;
    constexpr bool in_place =
        !Layout::across_rows &&
        (Chain::reads_values || width % kernel::Extent<Layout, width>::step == 0);
    using Block = kernel::Block<T, Layout, width, in_place ? width : Layout::stride(width)>;
    const Block copy{{rows.count}, pass.workspace};
    auto block = copy.read_only();
    if (in_place && rows.contiguous() && rows.count > 0) {
      block.data = rows.data;
    } else {
      transfer(rows, copy);
    }
    return block;
  }

  TYPENET_INLINE static constexpr auto output(const auto& pass, std::size_t count) {
    return pass.template block<Chain::outputs>(output_room, count);
  }

  /// Returns `output`.
  TYPENET_INLINE static constexpr auto forward(const auto& pass, auto x) {
    const auto y = output(pass, x.count);
    Chain::forward(pass.part(0, 0, chain_room), x, y);
    return y;
  }

  /// Takes the output's gradient from `output`.
  TYPENET_INLINE static void backward(const auto& pass, auto x, auto dx) {
    Chain::backward(pass.part(0, 0, chain_room), x, output(pass, x.count), dx);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
