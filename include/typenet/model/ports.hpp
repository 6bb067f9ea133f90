// Calls a model that begins with `Inputs` with a row for each port, as `model(state, action)`.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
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

/// N values from a contiguous range, a braced list or a single number. `Error` reports any other
/// count.
template <class T, std::size_t N, template <class...> class Error = compile_error::PortWidth>
struct CopiedRow {
  std::array<T, N> values;

  template <class Row>
    requires requires(const Row& row) { std::size(row); }
  TYPENET_INLINE constexpr CopiedRow(const Row& row) {
    using Traits = RowTraits<const Row>;
    if constexpr (!std::same_as<const typename Traits::Value, const T> || Traits::width != 0) {
      static_assert(sizeof(compile_error::ValueType<T, Row>) > 0);
    } else if constexpr (Traits::values != std::dynamic_extent && Traits::values != N) {
      static_assert(sizeof(WrongWidth<Traits::values>) > 0);
    } else if (std::size(row) != N) {
      fail("the row has %zu values but its port has %zu", std::size(row), N);
    } else {
      std::copy_n(std::data(row), N, values.data());
    }
  }

  template <simd::Arithmetic... V>
  TYPENET_INLINE constexpr CopiedRow(V... given) {
    if constexpr (sizeof...(V) != N) {
      static_assert(sizeof(WrongWidth<sizeof...(V)>) > 0);
    } else {
      values = {static_cast<T>(given)...};
    }
  }

 private:
  template <std::size_t Count>
  using WrongWidth = Error<compile_error::Expected<N>, compile_error::Given<Count>>;
};

/// A base of the model `M`, whose ports have these sizes.
template <class M, class T, class Sizes>
struct CallWithPorts;

template <class M, class T, std::size_t... Sizes>
struct CallWithPorts<M, T, std::index_sequence<Sizes...>> {
  TYPENET_INLINE constexpr auto operator()(const CopiedRow<T, Sizes>&... ports) const
    requires(sizeof...(Sizes) > 1)
  {
    std::array<T, (Sizes + ...)> row;
    T* end = row.data();
    ((end = std::copy_n(ports.values.data(), Sizes, end)), ...);
    return static_cast<const M&>(*this)(row);
  }

  template <class... Rows>
    requires(sizeof...(Rows) > 1 && sizeof...(Rows) != sizeof...(Sizes))
  std::array<T, 1> operator()(const Rows&... /*ports*/) const {
    static_assert(sizeof(compile_error::PortCount<compile_error::Expected<sizeof...(Sizes)>,
                                                  compile_error::Given<sizeof...(Rows)>>) > 0);
    return {};
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
