// Values that have names: those that a network keeps for later, its inputs and its outputs.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include <typenet/layer/join.hpp>
#include <typenet/layer/relabel.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Passes its input on, and remembers it under this name until a later `Keep` of the name.
template <Literal Name>
struct Keep : protocol::Layer {
  static constexpr detail::Record<Keep> record{"Keep", {Name.view()}};
  static constexpr auto kept_as = Name;
};

/// Ignores its input, and gives the value that was last kept under this name.
template <Literal Name>
struct From : protocol::Layer {
  static constexpr detail::Record<From> record{"From", {Name.view()}};
  static constexpr auto taken_from = Name;
};

/// One of the `Inputs`: its name and its shape.
template <Literal Name, std::size_t... Sizes>
struct Port {
  static constexpr detail::Record<Port> record{"Port", {Name.view(), Sizes...}};
  static constexpr std::string_view name = Name.view();
  static constexpr std::size_t size = (Sizes * ... * 1);

  /// The layers that take it from a row in which it begins at `First`.
  template <std::size_t First>
  using Reader = Seq<Slice<First, First + size>, Reshape<Sizes...>, Keep<Name>>;
};

namespace detail {

template <class L>
concept IsKeep = std::derived_from<L, Keep<L::kept_as>>;

template <class L>
concept IsFrom = std::derived_from<L, From<L::taken_from>>;

template <class P>
concept IsPort = requires { typename P::template Reader<0>; };

/// The name under which `Inputs` keeps its whole row. No user would choose it.
inline constexpr Literal whole_row{"\1row"};

template <class... Ports>
constexpr std::size_t start_of_port(std::size_t index) {
  std::size_t start = 0;
  std::size_t next = 0;
  ((start += next++ < index ? Ports::size : 0), ...);
  return start;
}

template <class... Ports>
constexpr int ports_named([[maybe_unused]] std::string_view name) {
  return (0 + ... + (Ports::name == name ? 1 : 0));
}

template <class... Ports, std::size_t... I>
auto port_readers(std::index_sequence<I...>)
    -> Seq<Seq<typename Ports::template Reader<start_of_port<Ports...>(I)>, From<whole_row>>...>;

}  // namespace detail

/// The row is these inputs side by side. It passes the row on, and keeps each under its name.
template <class... Ports>
struct Inputs : detail::Composite {
  static constexpr protocol::Fault fault =
      protocol::unless((detail::IsPort<Ports> && ...), protocol::Fault::not_a_port);
  using Parts = Seq<>;
};

template <detail::IsPort... Ports>
struct Inputs<Ports...> : detail::Composite {
  static constexpr detail::Record<Inputs, Ports...> record{"Inputs"};
  static constexpr protocol::Fault fault = protocol::unless(
      ((detail::ports_named<Ports...>(Ports::name) == 1) && ...), protocol::Fault::duplicate_port);
  using PortSizes = std::index_sequence<Ports::size...>;
  using Parts = Seq<Input<(Ports::size + ... + 0)>, Keep<detail::whole_row>,
                    decltype(detail::port_readers<Ports...>(std::index_sequence_for<Ports...>{}))>;
};

/// The kept values of these names, each flattened, side by side.
template <Literal... Names>
struct Outputs : detail::Composite {
  static constexpr detail::Record<Outputs, detail::Quoted<Names>...> record{"Outputs"};
  static constexpr std::array<std::string_view, sizeof...(Names)> output_names{Names.view()...};
  using Parts = Concat<Seq<From<Names>, Flatten>...>;
};

}  // namespace typenet::inline TYPENET_TARGET
