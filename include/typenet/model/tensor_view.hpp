// Reading and writing one tensor by name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include <typenet/core/rows.hpp>
#include <typenet/model/network.hpp>

namespace typenet::inline TYPENET_TARGET {

/// A read-only view of a tensor in row-major order, as `Value`s. It lasts as long as its owner.
template <class T, class Value = T>
class TensorView {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Value;
    using reference = Value;
    using pointer = void;
    using difference_type = std::ptrdiff_t;

    constexpr Iterator() = default;
    constexpr Iterator(TensorView view, std::size_t index)
        : tensor_{view.tensor_}, values_{view.values_}, index_{index} {}

    constexpr Value operator*() const { return TensorView{*tensor_, values_}[index_]; }
    constexpr bool operator==(const Iterator&) const = default;
    constexpr Iterator& operator++() {
      ++index_;
      return *this;
    }
    constexpr Iterator operator++(int) { return {{*tensor_, values_}, index_++}; }

   private:
    const protocol::Tensor* tensor_ = nullptr;
    const T* values_ = nullptr;
    std::size_t index_ = 0;
  };

  constexpr TensorView() = default;
  constexpr TensorView(const protocol::Tensor& tensor, const T* values)
      : tensor_{&tensor}, values_{values} {}

  [[nodiscard]] constexpr std::size_t size() const { return tensor_->size(); }
  [[nodiscard]] constexpr Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] constexpr Iterator end() const { return {*this, size()}; }

  constexpr Value operator[](std::size_t i) const {
    if (i >= size()) {
      detail::fail("index %zu is outside \"%s\", which has %zu values", i, tensor_->name.c_str(),
                   size());
    }
    return static_cast<Value>(tensor_->read(values_, i));
  }

 private:
  const protocol::Tensor* tensor_ = nullptr;
  const T* values_ = nullptr;
};

namespace detail {

template <class Net, class G, Literal Name, class T>
constexpr auto view_tensor(const T* values) {
  if constexpr (Lookup<Net, Name>::found) {
    constexpr std::size_t index = Lookup<Net, Name>::index;
    constexpr bool counts = G::tensors[index].role == protocol::Role::counter;
    return TensorView<T, std::conditional_t<counts, std::int64_t, T>>{G::tensors[index], values};
  } else {
    return TensorView<T>{};
  }
}

/// The number of values in a flat range, a range of rows, or a `RowView`.
template <class Source>
constexpr std::size_t value_count(const Source& source) {
  constexpr std::size_t width = RowTraits<const Source>::width;
  if constexpr (width == 0 || Contiguous<const Source>) {
    return std::size(source) * std::max<std::size_t>(width, 1);
  } else {
    return source.count * width;
  }
}

/// Value `i` of such a range, in row-major order.
template <class Source>
constexpr auto value_at(const Source& source, std::size_t i) {
  constexpr std::size_t width = RowTraits<const Source>::width;
  if constexpr (width == 0) {
    return source[i];
  } else if constexpr (Contiguous<const Source>) {
    return source[i / width][i % width];
  } else {
    return source(i / width, i % width);
  }
}

template <class Net, class G, Literal Name, class T, class Source>
constexpr void assign_tensor(T* values, const Source& source) {
  if constexpr (Lookup<Net, Name>::found) {
    const protocol::Tensor& tensor = G::tensors[Lookup<Net, Name>::index];
    constexpr std::size_t size = G::tensors[Lookup<Net, Name>::index].size();
    constexpr std::size_t columns = G::tensors[Lookup<Net, Name>::index].shape.last();
    constexpr std::size_t width = RowTraits<const Source>::width;
    constexpr std::size_t shown = RowTraits<const Source>::values;
    if constexpr (width != 0 && width != columns) {
      static_assert(sizeof(compile_error::ValueCount<compile_error::Expected<columns>,
                                                     compile_error::Given<width>>) > 0);
    } else if constexpr (shown != std::dynamic_extent && shown != size) {
      static_assert(sizeof(compile_error::ValueCount<compile_error::Expected<size>,
                                                     compile_error::Given<shown>>) > 0);
    } else if (const std::size_t given = value_count(source); given != size) {
      fail("\"%s\" has %zu values but %zu were given", tensor.name.c_str(), size, given);
    } else {
      for (std::size_t i = 0; i < size; ++i) {
        expect_representable<T>(tensor,
                                value_at(source, i));  // All are checked before any is written.
      }
      tensor.write(values, [&](std::size_t i) { return value_at(source, i); });
    }
  }
}

}  // namespace detail
}  // namespace typenet::inline TYPENET_TARGET
