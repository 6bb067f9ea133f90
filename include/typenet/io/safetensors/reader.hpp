// A safetensors file whose header has been checked, and whose tensors are read on demand.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/file/format.hpp>
#include <typenet/io/safetensors/header.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

class SafetensorsReader {
 public:
  explicit SafetensorsReader(const Source& source) : file_{source} {
    constexpr std::uint64_t longest_header = 100'000'000;
    expect_format(file_, Format::safetensors);
    std::uint64_t length = 0;
    convert<std::uint64_t>(file_.read(0, sizeof length), &length);
    if (length > longest_header) {
      refuse(
          {"this is not a safetensors file, which begins with the length of its header, at most ",
           longest_header, " bytes"});
    }
    header_ = parse_header(file_.read(sizeof length, length));
    data_ = sizeof length + length;
    check_offsets();
  }

  const Header& header() const { return header_; }

  /// Fills `values` from value `first` of a tensor of this file. Its type is not opaque, and is
  /// real only if `T` is.
  template <class T>
  void read(const Entry& entry, std::size_t first, std::span<T> values) {
    constexpr std::size_t chunk = 1 << 15;  // stays in the cache between reading and converting
    const std::size_t width = entry.element->bits / 8;
    const std::uint64_t begin =
        data_ + static_cast<std::uint64_t>(entry.offsets[0]) + first * width;
    if (entry.element->kind == Element::real && width == sizeof(T))
      return file_.copy(begin, std::as_writable_bytes(values));
    for (std::size_t done = 0; done < values.size(); done += chunk) {
      const std::size_t count = std::min(chunk, values.size() - done);
      decode(*entry.element, file_.read(begin + done * width, count * width), &values[done]);
    }
  }

  /// All of a tensor, if `T` can hold it. `name` is for messages.
  template <class T>
  std::vector<T> read_as(const Entry& entry, std::string_view name) {
    if (entry.element->kind == Element::opaque || (entry.element->is_real() && std::integral<T>)) {
      refuse({quote(name), " is ", entry.element->name,
              ", which does not convert to the type asked for"});
    }
    if constexpr (std::integral<T>) {
      if (entry.element->kind == Element::natural)
        return narrowed<T>(whole<std::uint64_t>(entry), name);
      return narrowed<T>(whole<std::int64_t>(entry), name);
    } else {
      return whole<T>(entry);
    }
  }

  /// All of a tensor, whose type must be as `read` needs it.
  template <class T>
  std::vector<T> whole(const Entry& entry) {
    std::vector<T> values(static_cast<std::size_t>(count_of(entry.shape)));
    read(entry, 0, std::span{values});
    return values;
  }

 private:
  template <std::integral T, std::integral Wide>
  static std::vector<T> narrowed(const std::vector<Wide>& values, std::string_view name) {
    for (const Wide value : values) {
      if (!std::in_range<T>(value))
        refuse({quote(name), " holds ", value, ", which the type asked for cannot"});
    }
    return {values.begin(), values.end()};
  }

  /// In order of their offsets, the tensors must cover the data exactly.
  void check_offsets() const {
    std::multimap<Shape, std::string_view> spans;
    for (const auto& [name, entry] : header_.tensors) {
      const std::int64_t bits = count_of(entry.shape) * entry.element->bits;
      const std::int64_t bytes = entry.offsets[1] - entry.offsets[0];
      if (bits % 8 != 0 || bits / 8 != bytes) {
        refuse({quote(name), " has ", bytes, " bytes, which is wrong for ", entry.element->name,
                " ", entry.shape});
      }
      spans.emplace(entry.offsets, name);
    }
    std::int64_t end = 0;
    for (const auto& [offsets, name] : spans) {
      if (offsets[0] != end) {
        refuse({quote(name), offsets[0] < end ? " overlaps" : " leaves a hole after",
                " the data before it"});
      }
      end = offsets[1];
    }
    if (const std::uint64_t present = file_.size() - data_; std::cmp_not_equal(present, end)) {
      refuse({"the file ", std::cmp_less(present, end) ? "is cut short" : "is too long",
              ": its tensors take ", end, " bytes, and it has ", present});
    }
  }

  File file_;
  Header header_;
  std::uint64_t data_ = 0;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
