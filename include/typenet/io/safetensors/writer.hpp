// Writing a safetensors file.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <typenet/io/file/save.hpp>
#include <typenet/io/network/packed.hpp>
#include <typenet/io/safetensors/metadata.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

template <std::floating_point T>
void write_safetensors(const std::filesystem::path& path, std::vector<Place<const T>> places,
                       Metadata metadata) {
  // Widest first, so that every tensor is aligned.
  std::ranges::sort(places, [](const Place<const T>& a, const Place<const T>& b) {
    return std::tie(element_for(b).bits, a.name) < std::tie(element_for(a).bits, b.name);
  });
  Header header{{}, std::move(metadata)};
  std::int64_t end = 0;
  for (const Place<const T>& place : places) {
    const Element& element = element_for(place);
    const Shape shape = shape_of(*place.tensor);
    const std::int64_t begin = std::exchange(end, end + count_of(shape) * (element.bits / 8));
    header.tensors[place.name] = {&element, shape, {begin, end}};
    if (place.tensor->is_unset(place.packed)) header.metadata[key::unset + place.name] = "true";
  }
  const std::string text = print_header(header);
  const std::uint64_t length = text.size();

  Replacement file{path};
  file.append(std::span{&length, 1});
  file.append<char>(text);
  read_out(places, [&](const Place<const T>& /*place*/, auto values) { file.append(values); });
  file.commit();
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
