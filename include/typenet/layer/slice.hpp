#pragma once

#include <cstddef>

#include <typenet/kernel/window.hpp>
#include <typenet/layer/layer.hpp>

namespace typenet::inline TYPENET_TARGET {

/// The features from `Begin` up to, not including, `End`.
template <std::size_t Begin, std::size_t End>
struct Slice : protocol::Layer {
  static constexpr detail::Record<Slice> record{"Slice", {Begin, End}};
  using Gives = protocol::Shape<(Begin < End ? End - Begin : 1)>;

  template <class Shape>
  struct Bound : protocol::Layer {
    using Gives = Slice::Gives;
    static constexpr protocol::Fault fault =
        first_of(protocol::unless(Begin <= End, protocol::Fault::reversed_bounds),
                 protocol::unless(Begin != End, protocol::Fault::zero_width),
                 End <= Shape::features
                     ? protocol::Fault{}
                     : protocol::Fault{protocol::Fault::layer_width, End, Shape::features});

    TYPENET_INLINE static constexpr void forward(auto /*context*/, auto x, auto y) {
      detail::kernel::shift<static_cast<std::ptrdiff_t>(Begin)>(y, x);
    }

    TYPENET_INLINE static void backward(auto /*context*/, auto /*x*/, auto dy, auto dx) {
      detail::kernel::shift<-static_cast<std::ptrdiff_t>(Begin)>(dx, dy);
    }
  };
};

}  // namespace typenet::inline TYPENET_TARGET
