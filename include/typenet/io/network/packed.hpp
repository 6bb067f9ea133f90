// Copies tensors between a model's packed array and the named, row-major form that files use.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <typenet/io/network/panels.hpp>
#include <typenet/io/network/tensors.hpp>
#include <typenet/layer/tensor.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Table = std::span<const protocol::Tensor>;

template <std::floating_point T>
inline constexpr const Element& element_of = sizeof(T) == 8 ? float64 : float32;

inline Shape shape_of(const protocol::Tensor& tensor) {
  return {tensor.shape.begin(), tensor.shape.end()};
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

/// The type in which a file stores the tensor: int64 for a counter, and otherwise `T`.
template <std::floating_point T>
const Element& element_for(const Place<const T>& place) {
  return place.tensor->role == protocol::Role::counter ? int64 : element_of<T>;
}

/// Calls `put(place, values)` with each tensor's values in row-major order. A matrix comes in
/// several calls of up to `band_rows` rows, and a counter comes as an int64. At the end it throws
/// if any tensor was not finite, and names all such tensors.
template <std::floating_point T>
void read_out(const std::vector<Place<const T>>& places, auto put) {
  std::vector<std::string> faulty;
  std::vector<T> band;
  for (const Place<const T>& place : places) {
    const protocol::Tensor& tensor = *place.tensor;
    if (tensor.role == protocol::Role::counter) {
      const auto count = static_cast<std::int64_t>(tensor.read(place.packed, 0));
      put(place, std::span{&count, 1});
      continue;
    }
    for (std::size_t row = 0; row < tensor.rows; row += band_rows) {
      band.resize(std::min(band_rows, tensor.rows - row) * tensor.columns);
      if (tensor.is_matrix) {
        unpack_rows(tensor, row, place.packed, std::span{band});
      } else {
        std::copy_n(place.packed + tensor.offset, band.size(), band.begin());
      }
      if (!all_finite(band)) {
        faulty.push_back(quote(place.name));
        break;
      }
      put(place, std::span<const T>{band});
    }
  }
  if (!faulty.empty())
    refuse({"not written, since these tensors are not finite: ", spell_list(faulty)});
}

/// Copies the tensors out, and refuses if any is not finite.
template <std::floating_point T>
Tensors unpack(const std::vector<Place<const T>>& places) {
  Tensors tensors;
  for (const Place<const T>& place : places) {
    Array& array = tensors[place.name] = {
        shape_of(*place.tensor), {}, &element_for(place), place.tensor->is_unset(place.packed)};
    array.values.reserve(place.tensor->size());
  }
  read_out(places, [&](const Place<const T>& place, auto values) {
    Numbers& all = tensors[place.name].values;
    all.insert(all.end(), values.begin(), values.end());
  });
  return tensors;
}

template <std::floating_point T, std::floating_point Value>
void pack(const protocol::Tensor& tensor, const Part<Value>& part, T* packed) {
  if (tensor.is_matrix)
    return pack_rows(tensor, part.transposed, part.first_row, std::span{part.values}, packed);
  tensor.write(packed, [&](std::size_t i) { return part.values[part.values.size() == 1 ? 0 : i]; });
  if (part.unset && tensor.role == protocol::Role::scaling) packed[tensor.offset + tensor.mark] = 0;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
