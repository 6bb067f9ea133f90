// Chooses, from a network's shapes and the target, which way the lanes run and how many rows go
// through at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <typenet/kernel/block.hpp>
#include <typenet/kernel/sparse.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// How many weights of a tensor inference can skip where their inputs are zero.
constexpr std::size_t skippable(const protocol::Tensor& tensor, std::size_t lanes) {
  return tensor.is_matrix
             ? tensor.columns * kernel::sparse_columns(tensor.columns, tensor.rows, lanes)
             : 0;
}

template <class T>
consteval bool may_skip_zeros(const auto& tensors) {
  return sum_over_tensors(tensors,
                          [](const auto& t) { return skippable(t, simd::native_lanes<T>); }) > 0;
}

/// The estimated cost of one row in each layout: its vector operations, times the lanes of a pack.
struct Costs {
  std::size_t across_rows = 0;
  std::size_t across_features = 0;
  std::size_t alone = 0;  ///< Across features, with no other row to share the weights' loads.

  /// `rectified` says that the network has a `ReLU`, and so zeros to skip.
  constexpr Costs(const auto& tensors, std::size_t inputs, std::size_t outputs, std::size_t lanes,
                  bool training, bool rectified) {
    constexpr std::size_t activation = 4;
    const std::size_t transposition = bit_count(lanes);
    across_rows = (inputs + outputs) * transposition;
    across_features = (round_up(inputs, lanes) + round_up(outputs, lanes)) / 2;
    bool first = true;
    for (const protocol::Tensor& tensor : tensors) {
      if (tensor.is_matrix) {
        const kernel::Panels panels = tensor.panels();
        const std::size_t products = panels.depth * round_up(panels.width, lanes);
        const std::size_t folds = products / 3 + 3 * panels.depth * lanes;
        // The first matrix has no input gradient. The others are used both ways round.
        const bool inner = !std::exchange(first, false);
        const bool back = training && inner;
        const std::size_t passes = 1 + (training ? 1 : 0) + (back ? 1 : 0);
        const std::size_t folding = back || !tensor.along_rows() ? folds : 0;
        across_rows +=
            passes * tensor.size() + (activation + (training ? transposition : 0)) * tensor.rows;
        across_features += passes * products + folding + activation * round_up(tensor.rows, lanes);
        // A tile one pack wide has too few sums to hide their latency.
        across_features += tensor.along_rows() && panels.width <= lanes ? products / 3 : 0;
        across_features -= rectified && inner && !training ? skippable(tensor, lanes) / 4 : 0;
        alone += passes * (products * 5 / 4 + 16 * lanes) + folding;
      }
    }
    alone = std::max(alone, across_features);
  }
};

/// The layouts for the graph `G`. Its workspace takes `Room` values a row, and at most `Budget` in
/// all. Its layers see each row as up to `Positions` rows.
template <class G, class T, bool Training, std::size_t Room, std::size_t Positions,
          std::size_t Budget = SIZE_MAX>
struct Layouts {
  static constexpr std::size_t lanes = simd::native_lanes<T>;
  static constexpr Costs costs{G::tensors, G::inputs, G::outputs, lanes, Training, G::rectified};

  template <std::size_t Lanes>
  using OneRowOf = kernel::AcrossFeatures<T, Lanes, (Positions > 1 ? kernel::tile_rows : 1)>;
  using OneRow = OneRowOf<lanes>;
  using Rows = kernel::AcrossRows<T, lanes>;
  using Features = kernel::AcrossFeatures<T, lanes, kernel::tile_rows>;

  /// In inference a near tie goes to the layout that wastes nothing on a short last group.
  static constexpr bool across_rows = lanes > 1 && Positions == 1 &&
                                      (costs.across_rows * (Training ? 32 : 33) / 32 <=
                                       costs.across_features) &&
                                      (Rows::group * Room <= Budget);
  using Many = std::conditional_t<across_rows, Rows, Features>;

  /// Whether the weights stay in the first cache, so that rows gain little by sharing their loads.
  static constexpr bool light = G::extent * sizeof(T) <= threshold::first_cache;
  using Few = std::conditional_t<light, OneRow, Features>;
  /// Up to this many rows are quicker in the layout `Few` than as one partly filled group of
  /// `Rows`.
  static constexpr std::size_t few =
      across_rows ? std::min(Rows::group * costs.across_rows /
                                 (light ? costs.alone : costs.across_features * 9 / 8),
                             Rows::group * 3 / 4)
                  : 0;

  /// The number of threads, up to `most`, that are worth their cost on this many rows.
  static constexpr std::size_t threads(std::size_t most, std::size_t rows) {
    const std::size_t least_rows =
        divide_up(std::max(threshold::operations_for_a_thread * lanes / costs.across_rows,
                           threshold::rows_for_a_thread),
                  Positions);
    return std::clamp<std::size_t>(rows / least_rows, 1, most);
  }

  /// The rows to take at a time: at least `least`, and more while they stay in the first cache.
  static constexpr std::size_t chunk(std::size_t least) {
    constexpr std::size_t unit = across_rows ? Rows::group : divide_up(Features::height, Positions);
    constexpr std::size_t cached = lanes == 1 ? 0 : threshold::first_cache / sizeof(T) / Room;
    const std::size_t wanted =
        std::max(round_up(divide_up(least, Positions), unit),
                 std::min<std::size_t>(cached, threshold::longest_chunk) / unit * unit);
    const std::size_t allowed = Budget / Room;
    return std::max<std::size_t>(std::min(wanted, allowed < unit ? allowed : allowed / unit * unit),
                                 1);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
