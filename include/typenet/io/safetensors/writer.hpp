// The bytes of a safetensors file.
#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include <typenet/io/network/tensors.hpp>
#include <typenet/io/safetensors/header.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline std::string write_safetensors(const Tensors& tensors, Metadata metadata) {
  Header header{{}, std::move(metadata)};
  std::string data;
  for (const unsigned bits : {64U, 32U}) {  // widest first, so that every tensor is aligned
    for (const auto& [name, array] : tensors) {
      if (array.element->bits != bits) continue;
      const std::int64_t begin = std::ssize(data);
      data += encode(*array.element, array.values);
      header.tensors[name] = {array.element, array.shape, {begin, std::ssize(data)}};
    }
  }
  const std::string text = print_header(header);
  return data.insert(0, encode(int64, Numbers{static_cast<double>(text.size())}) + text);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
