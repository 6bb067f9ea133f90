// The types that users may pass as rows, and `RowView`, to which they are all converted.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>

#include <typenet/core/diagnostics.hpp>
#include <typenet/core/error.hpp>

namespace typenet::inline TYPENET_TARGET {

/// `count` rows of N values. The strides are in values.
template <class T, std::size_t N>
struct RowView {
  T* data = nullptr;
  std::size_t count = 0;
  std::ptrdiff_t row_stride = N;
  std::ptrdiff_t column_stride = 1;

  TYPENET_INLINE constexpr T& operator()(std::size_t row, std::size_t column) const {
    return data[static_cast<std::ptrdiff_t>(row) * row_stride +
                static_cast<std::ptrdiff_t>(column) * column_stride];
  }

  /// `length` rows from `first` on.
  [[nodiscard]] TYPENET_INLINE constexpr RowView part(std::size_t first, std::size_t length) const {
    return {data + static_cast<std::ptrdiff_t>(first) * row_stride, length, row_stride,
            column_stride};
  }

  [[nodiscard]] TYPENET_INLINE constexpr bool contiguous() const {
    return row_stride == N && (column_stride == 1 || N == 1);
  }
};

/// Views `count` rows of other memory. The strides are in values.
template <std::size_t N, class T>
constexpr RowView<T, N> rows(T* data, std::integral auto count, std::integral auto row_stride,
                             std::integral auto column_stride) {
  if (static_cast<std::ptrdiff_t>(count) < 0 || (data == nullptr && count > 0)) {
    detail::fail("cannot view %lld rows%s", static_cast<long long>(count),
                 data == nullptr ? " at a null pointer" : "");
  }
  return {data, static_cast<std::size_t>(count), static_cast<std::ptrdiff_t>(row_stride),
          static_cast<std::ptrdiff_t>(column_stride)};
}

/// Views `count` rows that lie end to end.
template <std::size_t N, class T>
constexpr RowView<T, N> rows(T* data, std::integral auto count) {
  return rows<N>(data, count, N, 1);
}

namespace detail {

template <class R>
concept Contiguous = requires(R& range) {
  *std::data(range);
  std::size(range);
  requires std::contiguous_iterator<decltype(std::begin(range))>;
};

template <Contiguous R>
using Element = std::remove_reference_t<decltype(*std::data(std::declval<R&>()))>;

/// A range's size if its type fixes it, and otherwise `std::dynamic_extent`.
template <class R>
inline constexpr std::size_t static_size = std::dynamic_extent;
template <class R>
  requires requires(R& range) { std::span{range}; }
inline constexpr std::size_t static_size<R> = decltype(std::span{std::declval<R&>()})::extent;

/// What is known at compile time about the rows in a type. `width` is the values in a row, or 0 for
/// a flat range of values. `values` is the total, or `std::dynamic_extent` if it is not known.
template <class R>
struct RowTraits {
  using Value = R;
  static constexpr std::size_t width = 0;
  static constexpr std::size_t values = std::dynamic_extent;
};

template <Contiguous R>
struct RowTraits<R> {
  using Value = Element<R>;
  static constexpr std::size_t width = 0;
  static constexpr std::size_t values = static_size<R>;
};

/// A `std::array` or a C array: a range of them holds its values end to end.
template <class R>
concept FixedRow =
    std::is_bounded_array_v<R> || (Contiguous<R> && requires { std::tuple_size<R>::value; });

template <Contiguous R>
  requires FixedRow<Element<R>>
struct RowTraits<R> {
  using Value = Element<Element<R>>;
  static constexpr std::size_t width = static_size<Element<R>>;
  static constexpr std::size_t values =
      static_size<R> == std::dynamic_extent ? std::dynamic_extent : static_size<R> * width;
};

template <class T, std::size_t N>
struct RowTraits<RowView<T, N>> {
  using Value = T;
  static constexpr std::size_t width = N;
  static constexpr std::size_t values = std::dynamic_extent;
};

template <class T, std::size_t N>
struct RowTraits<const RowView<T, N>> : RowTraits<RowView<T, N>> {};

/// N if the type `R` could hold rows of N values. Otherwise the size that does not fit, for the
/// error message: the width of its rows, or the size of a flat range that is no multiple of N.
template <class R, std::size_t N, class Traits = RowTraits<R>>
inline constexpr std::size_t shown_width =
    Traits::width != 0                                                 ? Traits::width
    : Traits::values != std::dynamic_extent && Traits::values % N != 0 ? Traits::values
                                                                       : N;

/// `int` if the type `R` could hold rows of N values of `T`. Otherwise the `compile_error` type
/// that says why it cannot.
template <class T, std::size_t N, template <class...> class WrongWidth, class R,
          class Value = typename RowTraits<R>::Value>
using RowCheck = std::conditional_t<
    !std::same_as<const Value, const T>,
    compile_error::ValueType<std::remove_const_t<T>, std::remove_const_t<R>>,
    std::conditional_t<
        std::is_const_v<Value> && !std::is_const_v<T>, compile_error::ReadOnly<R>,
        std::conditional_t<
            shown_width<R, N> != N,
            WrongWidth<compile_error::Expected<N>, compile_error::Given<shown_width<R, N>>>, int>>>;

/// Views a range or a `RowView` as rows of N values of `T`. `what` names the argument in a run-time
/// error. `WrongWidth` is the compile error to give if the type has the wrong width.
template <class T, std::size_t N, template <class...> class WrongWidth, class R>
TYPENET_INLINE constexpr RowView<T, N> as_rows(R& range, const char* what) {
  using Traits = RowTraits<R>;
  if constexpr (!std::same_as<RowCheck<T, N, WrongWidth, R>, int>) {
    static_assert(sizeof(RowCheck<T, N, WrongWidth, R>) > 0);
  } else if constexpr (!Contiguous<R>) {
    return {range.data, range.count, range.row_stride, range.column_stride};
  } else if constexpr (Traits::width == 0) {
    if (std::size(range) % N != 0) {
      fail("the %s hold %zu values, which is no whole number of rows of %zu", what,
           std::size(range), N);
    }
    return {std::data(range), std::size(range) / N};
  } else if (std::size(range) > 0) {
    return {std::data(*std::data(range)), std::size(range)};
  }
  return {};
}

/// Checks that a range is exactly one row of N values, and returns its data. If `Check` is false it
/// checks nothing and returns null, so that an invalid network causes no second error here.
template <bool Check, class T, std::size_t N, class R>
TYPENET_INLINE constexpr const T* one_row(const R& row) {
  using Traits = RowTraits<const R>;
  if constexpr (!Check) {
  } else if constexpr (!std::same_as<const typename Traits::Value, const T> || Traits::width != 0) {
    static_assert(sizeof(compile_error::ValueType<T, R>) > 0);
  } else if constexpr (Traits::values != std::dynamic_extent && Traits::values != N) {
    static_assert(sizeof(compile_error::InputWidth<compile_error::Expected<N>,
                                                   compile_error::Given<Traits::values>>) > 0);
  } else {
    if (std::size(row) != N) {
      fail("the row has %zu values but the network has %zu inputs", std::size(row), N);
    }
    return std::data(row);
  }
  return nullptr;
}

/// Refuses at compile time two ranges whose types show different numbers of rows.
template <class A, std::size_t WidthA, class B, std::size_t WidthB>
constexpr void same_row_count() {
  constexpr std::size_t a = RowTraits<std::remove_reference_t<A>>::values;
  constexpr std::size_t b = RowTraits<std::remove_reference_t<B>>::values;
  constexpr std::size_t width_a = RowTraits<std::remove_reference_t<A>>::width;
  constexpr std::size_t width_b = RowTraits<std::remove_reference_t<B>>::width;
  if constexpr (a != std::dynamic_extent && b != std::dynamic_extent && a % WidthA == 0 &&
                b % WidthB == 0 && (width_a == 0 || width_a == WidthA) &&
                (width_b == 0 || width_b == WidthB) && a / WidthA != b / WidthB) {
    static_assert(sizeof(compile_error::RowCount<compile_error::Expected<a / WidthA>,
                                                 compile_error::Given<b / WidthB>>) > 0);
  }
}

TYPENET_INLINE constexpr void expect_rows(std::size_t inputs, std::size_t given, const char* what) {
  if (inputs != given) {
    fail("there are %zu rows of inputs but %zu of %s", inputs, given, what);
  }
}

TYPENET_INLINE constexpr void expect_some(std::size_t count) {
  if (count == 0) {
    fail("there are no rows");
  }
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
