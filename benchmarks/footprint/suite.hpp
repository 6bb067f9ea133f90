#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "../contest/shape.hpp"

namespace bench {

/// The sum of `use.operator()<shape>()` over the nets of the suite.
float for_each_net(auto use) {
  static constexpr std::array names{NETS};
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (use.template operator()<parse_shape(names[I])>() + ...);
  }(std::make_index_sequence<names.size()>{});
}

}  // namespace bench
