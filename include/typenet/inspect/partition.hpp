// Chooses which neighbouring layers to fold into one, so that the fewest numbers remain.
#pragma once

#include <array>
#include <cstddef>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The layers from `begin` up to `end`, as one.
struct Group {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::size_t cost = 0;  ///< The numbers that a row is multiplied by or added to.
  bool affine = false;
  bool dense = false;
  bool biased = false;
  bool rewritten = false;  ///< As a `Linear` if it is dense, or else as a `Rescale`.

  /// This and the affine group after it, rewritten.
  [[nodiscard]] constexpr Group joined(const Group& next) const {
    Group both = *this;
    both.end = next.end;
    both.outputs = next.outputs;
    both.dense = dense || next.dense;
    both.biased = biased || next.biased;
    both.cost = ((both.dense ? inputs : 1) + (both.biased ? 1 : 0)) * both.outputs;
    both.rewritten = true;
    return both;
  }
};

/// A list of at most N groups.
template <std::size_t N>
struct Groups {
  std::array<Group, N> list{};
  std::size_t count = 0;
  std::size_t cost = 0;

  [[nodiscard]] constexpr Groups with(const Group& group) const {
    Groups longer = *this;
    longer.list[longer.count++] = group;
    longer.cost += group.cost;
    return longer;
  }
};

/// The cheapest way to group these layers, and of those the one with fewest groups. Where that
/// leaves a choice, a scaling layer joins the `Linear` before it, which never costs accuracy.
template <std::size_t N>
constexpr Groups<N> cheapest(const Groups<N>& layers) {
  std::array<Groups<N>, N + 1> best{};  // For the first so many layers.
  for (std::size_t end = 1; end <= layers.count; ++end) {
    best[end] = best[end - 1].with(layers.list[end - 1]);
    Group group = layers.list[end - 1];
    for (std::size_t begin = end; begin-- > 0;) {
      if (!layers.list[begin].affine) break;
      group = layers.list[begin].joined(group);
      const std::size_t cost = best[begin].cost + group.cost;
      if (cost < best[end].cost ||
          (cost == best[end].cost && best[begin].count + 1 < best[end].count)) {
        best[end] = best[begin].with(group);
      }
    }
  }
  return best[layers.count];
}

}  // namespace typenet::inline TYPENET_TARGET::detail
