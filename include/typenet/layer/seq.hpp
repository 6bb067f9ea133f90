// The layers that only arrange and name others, and how they flatten into a list.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <typenet/core/hana.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Layers one after another. The tensors of child i are named under "i.".
template <class... L>
struct Seq {
  static constexpr detail::Record<Seq, L...> record{"Seq"};
  using Children = Seq;
};

/// `L`, under this name in place of its index.
template <Literal Name, class L>
struct Named {
  static constexpr auto label = Name;
  using Inner = L;
};

/// Does nothing, but states the width where no other layer does.
template <std::size_t N>
struct Input : protocol::Layer {
  static constexpr detail::Record<Input> record{"Input", {N}};
  static constexpr protocol::Fault fault = protocol::unless(N > 0, protocol::Fault::zero_width);
  using Takes = protocol::Shape<N>;
  static constexpr bool passive = true;
};

namespace detail {

template <class L>
concept Sequence = requires { typename L::Children; };

template <class L>
concept Labelled = requires {
  typename L::Inner;
  L::label;
};

template <class L>
concept AnyLayer = Sequence<L> || Labelled<L> || std::derived_from<L, protocol::Layer>;

/// Stands in for a type that is not a layer, so that the mistake is reported once.
struct InvalidLayer : protocol::Layer {
  static constexpr protocol::Fault fault{protocol::Fault::not_a_layer};
};

/// The layers that do work, in order, as a Hana tuple.
template <class L>
constexpr auto leaves() {
  if constexpr (Labelled<L>) {
    return leaves<typename L::Inner>();
  } else if constexpr (Sequence<L>) {
    return []<class... Child>(Seq<Child...>) {
      return hana::flatten(hana::make_basic_tuple(leaves<Child>()...));
    }(typename L::Children{});
  } else {
    return hana::basic_tuple<std::conditional_t<AnyLayer<L>, L, InvalidLayer>>{};
  }
}

/// Where a leaf stands: the prefix of its tensors, and its index at each level, outermost first.
struct Place {
  Name prefix;
  std::array<std::size_t, 16> position{};
  std::size_t depth = 0;

  [[nodiscard]] constexpr Place child(std::size_t index, bool labelled) const {
    Place inner{labelled ? prefix : prefix / Name{index}, position, depth};
    if (depth < position.size()) {
      inner.position[inner.depth++] = index;
    }
    return inner;
  }
};

/// The place of each of `leaves<L>()`.
template <class L>
constexpr auto places(Place place = {}) {
  if constexpr (Labelled<L>) {
    place.prefix = place.prefix / L::label.view();
    return places<typename L::Inner>(place);
  } else if constexpr (Sequence<L>) {
    return [&]<class... Child>(Seq<Child...>) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return join<Place>(places<Child>(place.child(I, Labelled<Child>))...);
      }(std::index_sequence_for<Child...>{});
    }(typename L::Children{});
  } else {
    return std::array{place};
  }
}

/// The widths that the leaves of `L` state, before any is bound to an input. 0 is unknown.
template <class L>
struct Stated {
  static constexpr auto widths = hana::unpack(leaves<L>(), []<class... Leaf>(Leaf...) {
    return std::array<std::array<std::size_t, 2>, sizeof...(Leaf)>{
        {{Leaf::Takes::features, Leaf::Gives::features}...}};
  });

  /// That of the first leaf to state one, unless an earlier one changes the width.
  static constexpr std::size_t takes = [] {
    for (const auto& [taken, given] : widths) {
      if (taken != 0 || given != 0) {
        return taken;
      }
    }
    return std::size_t{0};
  }();

  static constexpr std::size_t gives = [] {
    std::size_t last = 0;
    for (const auto& [taken, given] : widths) {
      last = given != 0 ? given : last;
    }
    return last;
  }();
};

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
