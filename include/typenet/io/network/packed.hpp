// Between a model's packed array and tensors by name.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <typenet/io/network/tensors.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Table = std::span<const protocol::Tensor>;

template <std::floating_point T>
inline constexpr const Element& element_of = sizeof(T) == 8 ? float64 : float32;

inline Shape shape_of(const protocol::Tensor& tensor) {
  const Shape both{static_cast<std::int64_t>(tensor.rows),
                   static_cast<std::int64_t>(tensor.columns)};
  return {both.end() - static_cast<std::ptrdiff_t>(tensor.rank), both.end()};
}

/// Where a tensor lies, and its name in a file.
template <class T>
struct Place {
  std::string name;
  const protocol::Tensor* tensor;
  T* packed;
};

template <class T>
std::vector<Place<T>> places_of(Table table, T* packed) {
  std::vector<Place<T>> places;
  for (const protocol::Tensor& tensor : table)
    places.push_back({tensor.name.c_str(), &tensor, packed});
  return places;
}

/// Copies the tensors out, and refuses if any is not finite.
template <std::floating_point T>
Tensors unpack(const std::vector<Place<const T>>& places) {
  Tensors tensors;
  std::vector<std::string> faulty;
  for (const auto& [name, tensor, packed] : places) {
    const Element& element = tensor->role == protocol::Role::counter ? int64 : element_of<T>;
    Array& array = tensors[name] = {shape_of(*tensor), Numbers(tensor->size()), &element,
                                    tensor->is_unset(packed)};
    for (std::size_t i = 0; i < array.values.size(); ++i) array.values[i] = tensor->read(packed, i);
    if (!all_finite(array.values)) faulty.push_back(quote(name));
  }
  if (!faulty.empty())
    refuse({"not written, since these tensors are not finite: ", spell_list(faulty)});
  return tensors;
}

/// Goes a cache line of the packed matrix at a time, which `Tensor::write` does not.
template <std::floating_point T, std::floating_point Value>
void pack_rows(const protocol::Tensor& tensor, const Part<Value>& part, T* packed) {
  const kernel::Panels panels = tensor.panels();
  const std::size_t length = part.transposed ? tensor.rows : tensor.columns;
  const std::size_t count = part.values.size() / length;
  const auto copy = [&](std::size_t d, std::size_t w, std::size_t size, std::size_t from,
                        std::size_t stride) {
    T* const to = packed + tensor.offset + panels.position(tensor.halved ? d / 2 : d, w);
    const Value* const values = part.values.data() + from;
    for (std::size_t i = 0; i < std::min(size, line); ++i)
      tensor.store(to[i], d, values[i * stride]);
  };
  if (tensor.along_rows() == part.transposed) {
    for (std::size_t w = 0; w < length; w += line) {
      for (std::size_t row = 0; row < count; ++row)
        copy(part.first_row + row, w, length - w, row * length + w, 1);
    }
  } else {
    for (std::size_t d = 0; d < length; d += line) {
      for (std::size_t row = 0; row < count; row += line) {
        for (std::size_t k = d; k < std::min(d + line, length); ++k)
          copy(k, part.first_row + row, count - row, row * length + k, length);
      }
    }
  }
}

template <std::floating_point T, std::floating_point Value>
void pack(const protocol::Tensor& tensor, const Part<Value>& part, T* packed) {
  if (tensor.rank == 2) return pack_rows(tensor, part, packed);
  tensor.write(packed, [&](std::size_t i) { return part.values[part.values.size() == 1 ? 0 : i]; });
  if (part.unset && tensor.role == protocol::Role::scaling) packed[tensor.offset + tensor.mark] = 0;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
