// The JSON header of a safetensors file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include <typenet/io/file/element.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using Metadata = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view metadata_key = "__metadata__";

struct Entry {
  const Element* element = nullptr;
  Shape shape;
  Shape offsets;  // where its bytes begin and end, counted from the end of the header
};

struct Header {
  std::map<std::string, Entry, std::less<>> tensors;
  Metadata metadata;
};

/// Fills a `Header` from the JSON parser's events. Unlike a document tree, this sees a repeated
/// name, and stops at the first value that is out of place.
class HeaderParser {
 public:
  explicit HeaderParser(Header& header) : header_{header} {}

  bool key(std::string& key) {
    if (depth_ == 1) {
      name_ = key;
      field_.clear();
      const bool repeated =
          in_metadata() ? std::exchange(has_metadata_, true) : header_.tensors.contains(key);
      if (repeated) refuse({"the header has ", quote(key), " twice"});
    } else if (depth_ == 2) {
      field_ = key;
      if (!fields_.insert(key).second) refuse({quote(name_), " has ", quote(key), " twice"});
    }
    return true;
  }

  bool start_object(std::size_t /*size*/) { return enter(depth_ < 2); }
  bool start_array(std::size_t /*size*/) { return enter(depth_ == 2 && list() != nullptr); }
  bool end_array() { return depth_-- > 0; }

  bool end_object() {
    if (--depth_ != 1) return true;
    if (!in_metadata()) {
      if (entry_.element == nullptr || !fields_.contains("shape") || entry_.offsets.size() != 2) {
        refuse({quote(name_), " needs a dtype, a shape and two data_offsets"});
      }
      header_.tensors.emplace(name_, std::exchange(entry_, {}));
    }
    fields_.clear();
    return true;
  }

  bool string(std::string& text) {
    if (depth_ != 2) return expect(false);
    if (in_metadata()) return header_.metadata.emplace(field_, text).second;
    if (field_ != "dtype") return expect(false);
    entry_.element = find_row(elements, &Element::name, text);
    if (entry_.element == nullptr) refuse({quote(name_), " has the unknown dtype ", quote(text)});
    return true;
  }

  bool number_unsigned(std::uint64_t number) {
    if (depth_ != 3 || list() == nullptr || !std::in_range<std::int64_t>(number))
      return expect(false);
    list()->push_back(static_cast<std::int64_t>(number));
    return true;
  }

  bool null() { return expect(depth_ == 1 && in_metadata()); }
  bool boolean(bool /*value*/) { return expect(false); }
  bool number_integer(std::int64_t /*negative*/) { return expect(false); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return expect(false); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return expect(false); }

  static bool parse_error(std::size_t position, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    refuse({"the header is not valid JSON at its byte ", position});
  }

 private:
  static constexpr int deepest = 16;

  bool in_metadata() const { return name_ == metadata_key; }

  Shape* list() {
    if (in_metadata()) return nullptr;
    return field_ == "shape" ? &entry_.shape : field_ == "data_offsets" ? &entry_.offsets : nullptr;
  }

  /// A tensor's other fields may hold anything, as they may for the reference reader.
  bool expect(bool in_place) {
    if (in_place || (depth_ >= 2 && !in_metadata() && field_ != "dtype" && list() == nullptr))
      return true;
    if (depth_ == 0) refuse({"the header is not a JSON object"});
    refuse({"the header has a value of the wrong kind in ", quote(name_),
            field_.empty() ? "" : " at " + quote(field_)});
  }

  bool enter(bool in_place) {
    expect(in_place);
    if (++depth_ > deepest) refuse({"the header is nested more than ", deepest, " deep"});
    return true;
  }

  Header& header_;
  int depth_ = 0;
  bool has_metadata_ = false;
  std::string name_, field_;
  std::set<std::string> fields_;
  Entry entry_;
};

inline Header parse_header(std::string_view text) {
  // The JSON parser would take it for the end of the text.
  if (text.find('\0') != std::string_view::npos) refuse({"the header holds a zero byte"});
  Header header;
  HeaderParser parser{header};
  nlohmann::json::sax_parse(text, &parser);
  return header;
}

/// Padded with spaces to a multiple of 8 bytes.
inline std::string print_header(const Header& header) {
  nlohmann::json json{{metadata_key, header.metadata}};
  for (const auto& [name, entry] : header.tensors) {
    json[name] = {
        {"dtype", entry.element->name}, {"shape", entry.shape}, {"data_offsets", entry.offsets}};
  }
  try {
    std::string text = json.dump();
    return text.append((8 - text.size() % 8) % 8, ' ');
  } catch (const nlohmann::json::type_error&) {
    refuse({"not written, since a layer's name is not UTF-8"});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
