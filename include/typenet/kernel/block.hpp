// Views of the rows that pass between layers, in either of the two lane layouts.
//
// A *view* has a size, and is read by `view[cell]` or written by `view.put(cell, pack)`. An
// *operand* is anything that can be read in that way, whether or not it has a size.
//
// In a layout, a `strip` is the rows that one pack spans. Kernels round the number of rows up to a
// multiple of `group`, and a tile takes up to `height` rows at a time.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include <typenet/core/sizes.hpp>
#include <typenet/simd/pack.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

/// A pack holds one feature of several rows. Only the lanes after the last row are padding, and
/// sums over features need no shuffles. A group of rows is two packs, which is the width of a tile.
template <simd::Real T, std::size_t Lanes>
struct AcrossRows {
  using Scalar = T;
  template <std::size_t Features>
  using Pack = simd::Pack<T, Lanes>;

  static constexpr bool across_rows = true;
  static constexpr std::size_t lanes = Lanes;
  static constexpr std::size_t strip = Lanes;
  static constexpr std::size_t group = 2 * Lanes;
  static constexpr std::size_t height = group;
  static constexpr std::size_t stride(std::size_t features) { return features; }
};

/// A pack holds several features of one row. The tile takes up to `Height` rows at a time.
template <simd::Real T, std::size_t Lanes, std::size_t Height = 1>
struct AcrossFeatures {
  using Scalar = T;
  template <std::size_t Features>
  using Pack = simd::Pack<T, std::min(Lanes, padded(Features))>;

  static constexpr bool across_rows = false;
  static constexpr std::size_t lanes = Lanes;
  static constexpr std::size_t strip = 1;
  static constexpr std::size_t group = 1;
  static constexpr std::size_t height = Height;
  static constexpr std::size_t stride(std::size_t features) { return padded(features); }
};

/// The size of a view: `count` rows of `Features` values. Lanes past the last row or the last
/// feature may hold anything.
template <class L, std::size_t Features>
struct Extent {
  using Layout = L;
  using Scalar = typename L::Scalar;
  using Pack = typename L::template Pack<Features>;
  static constexpr std::size_t features = Features;
  /// The features in one pack.
  static constexpr std::size_t step = L::across_rows ? 1 : Pack::lanes;

  /// The place of a pack: the row and the feature of its first lane.
  struct Cell {
    using Of = Extent;
    std::size_t row;
    std::size_t feature;
  };

  std::size_t count;

  [[nodiscard]] TYPENET_INLINE constexpr Extent extent() const { return *this; }
};

template <class V>
concept View = requires(V view) { view.extent(); };

template <View V>
using ExtentOf = Extent<typename V::Layout, V::features>;

/// Rows in memory. `T` may be const.
template <class T, class L, std::size_t Features, std::size_t Stride = L::stride(Features)>
struct Block : Extent<L, Features> {
  using typename Extent<L, Features>::Pack;
  using typename Extent<L, Features>::Cell;
  static constexpr std::size_t stride = Stride;

  T* data;

  /// `row` must be the first row of a strip. `value` takes any row.
  [[nodiscard]] TYPENET_INLINE constexpr T* address(std::size_t row, std::size_t feature) const {
    return data + row * Stride + feature * L::strip;
  }
  [[nodiscard]] TYPENET_INLINE constexpr T& value(std::size_t row, std::size_t feature) const {
    return address(row - row % L::strip, feature)[row % L::strip];
  }
  TYPENET_INLINE constexpr Pack operator[](Cell at) const {
    return Pack::load(address(at.row, at.feature));
  }
  TYPENET_INLINE constexpr void put(Cell at, Pack value) const {
    value.store(address(at.row, at.feature));
  }
  [[nodiscard]] TYPENET_INLINE constexpr Block<const T, L, Features, Stride> read_only() const {
    return {{this->count}, data};
  }
};

/// The features of a block from `Begin` up to, not including, `End`. Nothing is copied.
template <std::size_t Begin, std::size_t End, class T, class L, std::size_t Features,
          std::size_t Stride>
  requires(Begin < End && End <= Features)
TYPENET_INLINE constexpr Block<const T, L, End - Begin, Stride> slice(
    Block<T, L, Features, Stride> block) {
  return {{block.count}, block.address(0, Begin)};
}

/// One value for each feature, such as a bias. As an operand it is the same for every row.
template <class T, std::size_t Features, std::size_t Lanes>
struct Vector : Extent<AcrossFeatures<std::remove_const_t<T>, Lanes>, Features> {
  T* data;

  TYPENET_INLINE constexpr explicit Vector(T* values) : Vector::Extent{1}, data{values} {}

  template <class Cell>
    requires(Cell::Of::features == Features)
  TYPENET_INLINE constexpr typename Cell::Of::Pack operator[](Cell at) const {
    if constexpr (Cell::Of::Layout::across_rows) {
      return data[at.feature];
    } else {
      return Cell::Of::Pack::load(data + at.feature);
    }
  }
  /// Writes zeros in the lanes past the last feature.
  TYPENET_INLINE constexpr void put(auto at, typename Vector::Pack value) const {
    if constexpr (Features % Vector::step != 0) {
      value = select(Vector::Pack::first(Features - at.feature), value, 0);
    }
    value.store(data + at.feature);
  }
};

/// Zeroed room on the stack for a `Vector` as wide as the view `V`.
template <View V>
class LocalVector {
 public:
  TYPENET_INLINE constexpr auto view() {
    return Vector<typename V::Scalar, V::features, V::Layout::lanes>{values_};
  }

 private:
  typename V::Scalar values_[round_up(V::features, line)]{};
};

/// An operand with one value everywhere, which is known only at run time.
template <simd::Real T>
struct Uniform {
  T value;

  template <class Cell>
  TYPENET_INLINE constexpr typename Cell::Of::Pack operator[](Cell /*at*/) const {
    return value;
  }
};

template <class T>
Uniform(T) -> Uniform<T>;

/// An operand with one value everywhere.
template <int Value>
struct Constant {
  template <class Cell>
  TYPENET_INLINE constexpr typename Cell::Of::Pack operator[](Cell /*at*/) const {
    return Value;
  }
};

/// An operand that gives a mask, which is false in the lanes that are padding.
struct Valid {
  std::size_t count;

  template <class Cell>
  TYPENET_INLINE constexpr auto operator[](Cell at) const {
    using E = typename Cell::Of;
    return E::Pack::first(E::Layout::across_rows ? count - std::min(at.row, count)
                                                 : E::features - at.feature);
  }
};

/// A view that can only be written: it hands each pack to `consume(cell, pack)`. This is how layers
/// are fused: one layer writes to a sink whose `consume` does the next layer's work.
template <class E, class Consume>
struct Sink : E {
  Consume consume;

  TYPENET_INLINE constexpr void put(typename E::Cell at, typename E::Pack value) const {
    consume(at, value);
  }
};

template <View V, class Consume>
TYPENET_INLINE constexpr Sink<ExtentOf<V>, Consume> sink(const V& like, Consume consume) {
  return {like.extent(), consume};
}

/// Stands in for a view whose values are not needed. A kernel that is to write to it does nothing.
struct Discard {};

template <class Out>
concept Wanted = !std::same_as<Out, Discard>;

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
