// Splits work on a very wide view into segments of a few hundred features. A `LocalVector` then
// needs to hold only one segment, so the stack does not grow with the width.
#pragma once

#include <cstddef>
#include <type_traits>

#include <typenet/kernel/block.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// The features in a segment. The last segment also takes the remainder, so it may be almost twice
/// as wide.
inline constexpr std::size_t segment_width = 512;

/// `Width` features of the view `V`, from `first` on.
template <View V, std::size_t Width>
struct Segment : Extent<typename V::Layout, Width> {
  V whole;
  std::size_t first;

  TYPENET_INLINE constexpr typename V::Pack operator[](auto at) const {
    return whole[typename V::Cell{at.row, first + at.feature}];
  }
  TYPENET_INLINE constexpr void put(auto at, typename V::Pack value) const {
    whole.put(typename V::Cell{at.row, first + at.feature}, value);
  }
};

/// A function that narrows any view or vector to its `Width` features from `first` on. Anything
/// that is not a view, such as `Discard` or `Constant`, is returned unchanged.
template <std::size_t Width>
struct Cut {
  std::size_t first;

  template <class V>
  TYPENET_INLINE constexpr auto operator()(V view) const {
    if constexpr (!View<V>) {
      return view;
    } else if constexpr (V::features == Width) {
      return view;
    } else if constexpr (requires { V{view.data}; }) {
      using T = std::remove_pointer_t<decltype(view.data)>;
      return Vector<T, Width, V::Layout::lanes>{view.data + first};
    } else {
      return Segment<V, Width>{{view.count}, view, first};
    }
  }
};

/// Divides `Features` features into segments, and calls `f` with the `Cut` for each.
template <std::size_t Features>
TYPENET_INLINE constexpr void for_each_segment(auto f) {
  constexpr std::size_t last =
      Features < segment_width ? 0 : (Features / segment_width - 1) * segment_width;
  if constexpr (last > 0) {
    for (std::size_t first = 0; first < last; first += segment_width) {
      f(Cut<segment_width>{first});
    }
  }
  f(Cut<Features - last>{last});
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
