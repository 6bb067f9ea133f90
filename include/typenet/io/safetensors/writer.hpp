// The bytes of a safetensors file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <typenet/io/network/tensors.hpp>
#include <typenet/io/safetensors/header.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline std::string write_safetensors(const Tensors& tensors, Metadata metadata) {
  Header header{{}, std::move(metadata)};
  std::vector<const Array*> order;
  std::int64_t end = 0;
  for (const unsigned bits : {64U, 32U}) {  // widest first, so that every tensor is aligned
    for (const auto& [name, array] : tensors) {
      if (array.element->bits != bits) continue;
      const std::int64_t begin = std::exchange(end, end + std::ssize(array.values) * (bits / 8));
      header.tensors[name] = {array.element, array.shape, {begin, end}};
      order.push_back(&array);
    }
  }
  const std::string text = print_header(header);
  std::string bytes = encode(int64, Numbers{static_cast<double>(text.size())}) + text;
  bytes.reserve(bytes.size() + static_cast<std::size_t>(end));
  for (const Array* array : order) bytes += encode(*array->element, array->values);
  return bytes;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
