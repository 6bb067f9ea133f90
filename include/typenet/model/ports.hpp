// Calls a model that begins with `Inputs` with a row for each port, as `model(state, action)`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <utility>

#include <typenet/core/rows.hpp>
#include <typenet/model/network.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// The first node that stands for a layer which the user wrote.
constexpr std::size_t first_shown_node(const auto& table) {
  std::size_t index = 1;
  while (table.nodes[index].hidden) {
    ++index;
  }
  return index;
}

template <class L>
auto port_sizes(L* /*first layer*/) -> typename L::PortSizes;
auto port_sizes(const void* /*first layer*/) -> std::index_sequence<>;

/// The sizes of the graph's ports, as a `std::index_sequence`.
template <class G>
using PortSizes = decltype(port_sizes(
    static_cast<typename G::template LayerAt<first_shown_node(G::table)>*>(nullptr)));

/// The values of one port: from a contiguous range, a braced list or a single number.
template <class T, std::size_t N>
struct PortRow {
  std::array<T, N> values;

  template <class Row>
    requires requires(const Row& row) { std::size(row); }
  TYPENET_INLINE constexpr PortRow(const Row& row) {
    if (std::size(row) != N) {
      fail("the row has %zu values but its port has %zu", std::size(row), N);
    }
    std::copy_n(one_row<true, T, N>(row), N, values.data());
  }

  TYPENET_INLINE constexpr PortRow(simd::Arithmetic auto first, simd::Arithmetic auto... others)
      : PortRow{std::array{static_cast<T>(first), static_cast<T>(others)...}} {}
};

/// A base of the model `M`. With fewer than two ports it offers no call.
template <class M, class T, class Sizes>
struct CallWithPorts {
  void operator()() const = delete;
};

template <class M, class T, std::size_t... Sizes>
  requires(sizeof...(Sizes) > 1)
struct CallWithPorts<M, T, std::index_sequence<Sizes...>> {
  TYPENET_INLINE constexpr auto operator()(const PortRow<T, Sizes>&... ports) const {
    std::array<T, (Sizes + ...)> row;
    T* end = row.data();
    ((end = std::copy_n(ports.values.data(), Sizes, end)), ...);
    return static_cast<const M&>(*this)(row);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
