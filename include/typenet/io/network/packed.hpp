// Between a model's packed array and tensors by name.
#pragma once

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

/// `values` are all of the tensor's, or one that stands for all.
template <std::floating_point T, std::floating_point Value>
void pack(const protocol::Tensor& tensor, const std::vector<Value>& values, bool unset, T* packed) {
  const std::size_t stride = values.size() == 1 ? 0 : 1;
  tensor.write(packed, [data = values.data(), stride](std::size_t i) { return data[i * stride]; });
  if (unset && tensor.role == protocol::Role::scaling) packed[tensor.offset + tensor.mark] = 0;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
