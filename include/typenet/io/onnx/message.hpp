// One protobuf message, read by field number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <protozero/pbf_reader.hpp>

#include <typenet/io/network/tensors.hpp>
#include <typenet/io/onnx/schema.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A view of encoded bytes. Nothing in them is parsed until it is asked for, so the depth to which
/// a file is nested does not matter.
class Message {
 public:
  explicit Message(std::string_view bytes = "") : bytes_{bytes} {}

  /// A field of text or bytes, or "" if it is absent. If it is repeated, the last one counts.
  std::string_view text(field::Tag tag) const {
    std::string_view last = "";
    scan(tag, [&](protozero::pbf_reader& reader) { last = view(reader); });
    return last;
  }

  Message child(field::Tag tag) const { return Message{text(tag)}; }

  std::vector<std::string_view> texts(field::Tag tag, std::size_t most,
                                      std::string_view what) const {
    std::vector<std::string_view> all;
    scan(tag, [&](protozero::pbf_reader& reader) {
      if (all.size() == most) refuse({"there are more than ", most, " ", what});
      all.push_back(view(reader));
    });
    return all;
  }

  std::vector<Message> children(field::Tag tag, std::size_t most, std::string_view what) const {
    const std::vector<std::string_view> all = texts(tag, most, what);
    return {all.begin(), all.end()};
  }

  bool has(field::Tag tag) const {
    bool found = false;
    scan(tag, [&](protozero::pbf_reader& reader) {
      found = true;
      reader.skip();
    });
    return found;
  }

  /// All the values of a repeated integer field, whether or not it uses protobuf's packed encoding.
  Shape integers(field::Tag tag) const {
    Shape all;
    scan(tag, [&](protozero::pbf_reader& reader) {
      if (reader.wire_type() == protozero::pbf_wire_type::varint)
        return all.push_back(reader.get_int64());
      const std::string_view packed = view(reader);
      const char* const end = packed.data() + packed.size();
      for (const char* next = packed.data(); next != end;) {
        all.push_back(static_cast<std::int64_t>(protozero::decode_varint(&next, end)));
      }
    });
    return all;
  }

  std::int64_t integer(field::Tag tag) const {
    const Shape all = integers(tag);
    return all.empty() ? 0 : all.back();
  }

  /// The same for a field of `float32` or `float64` values.
  Numbers reals(field::Tag tag, const Element& element) const {
    using Wire = protozero::pbf_wire_type;
    Numbers all;
    scan(tag, [&](protozero::pbf_reader& reader) {
      if (reader.wire_type() == Wire::fixed32 && element.bits == 32)
        return all.push_back(reader.get_float());
      if (reader.wire_type() == Wire::fixed64 && element.bits == 64)
        return all.push_back(reader.get_double());
      const std::string_view packed = view(reader);
      const std::size_t before = all.size();
      all.resize(before + packed.size() / (element.bits / 8));
      decode(element, packed, all.data() + before);
    });
    return all;
  }

 private:
  [[noreturn]] static void corrupt() { refuse({"the file is cut short, corrupt or not ONNX"}); }

  static std::string_view view(protozero::pbf_reader& reader) {
    if (reader.wire_type() != protozero::pbf_wire_type::length_delimited) corrupt();
    const protozero::data_view bytes = reader.get_view();
    return {bytes.data(), bytes.size()};
  }

  template <std::invocable<protozero::pbf_reader&> Visit>
  void scan(field::Tag tag, const Visit& visit) const {
    try {
      for (protozero::pbf_reader reader{bytes_.data(), bytes_.size()}; reader.next(tag);)
        visit(reader);
    } catch (const protozero::exception&) {
      corrupt();
    }
  }

  std::string_view bytes_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
