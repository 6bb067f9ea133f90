// An ONNX file: its graph, and its tensors wherever they are stored.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <typenet/io/file/format.hpp>
#include <typenet/io/onnx/message.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline constexpr std::size_t most_nodes = 10'000;
inline constexpr std::size_t most_dimensions = 8;

inline bool is_default_domain(std::string_view domain) {
  return domain.empty() || domain == "ai.onnx";
}

class OnnxFile {
 public:
  explicit OnnxFile(const Source& source) : path_{source.path}, file_{source} {
    constexpr std::uint64_t largest = std::uint64_t{1} << 31;  // protobuf's own limit
    expect_format(file_, Format::onnx);
    if (file_.size() >= largest)
      refuse({"an ONNX file is smaller than 2 GiB, and this has ", file_.size(), " bytes"});
    allow(file_.size());
    const Message model{file_.read(0, file_.size())};
    graph_ = model.child(field::model::graph);
    for (const Message& set : model.children(field::model::opset_import, 64, "operator sets")) {
      if (is_default_domain(set.text(field::opset::domain)))
        opset_ = set.integer(field::opset::version);
    }
    if (!model.has(field::model::graph) || !model.has(field::model::opset_import)) {
      refuse({"the file has no graph or no operator set: it is cut short, or is not ONNX"});
    }
  }

  const Message& graph() const { return graph_; }
  std::int64_t opset() const { return opset_; }
  /// The external files that have been read so far.
  const std::set<std::string>& data_files() const { return data_files_; }

  /// Charges `count` to the file's allowance, and throws if that runs out. Call it before making
  /// that many numbers, or doing similar work. The allowance grows with the file's size, so a small
  /// file cannot demand unlimited time or memory.
  void spend(std::integral auto count) {
    if (std::cmp_greater(count, allowance_))
      refuse({"the graph expands out of proportion to the file"});
    allowance_ -= static_cast<std::uint64_t>(count);
  }

  /// Runs `work`, whose results must be temporary, and then refunds what it charged with `spend`.
  void spend_on_trial(const std::invocable auto& work) {
    const std::uint64_t before = allowance_;
    work();
    allowance_ = before;
  }

  Array read(const Message& tensor) {
    return concerning("the tensor " + quote(tensor.text(field::tensor::name)), [&] {
      const std::int64_t code = tensor.integer(field::tensor::data_type);
      Array array{
          tensor.integers(field::tensor::dims), {}, find_row(elements, &Element::code, code)};
      if (code == 0 || array.element == nullptr)
        refuse({"its data type, ", code, ", is not supported"});
      if (array.shape.size() > most_dimensions)
        refuse({"it has more than ", most_dimensions, " dimensions"});
      const auto count = static_cast<std::uint64_t>(count_of(array.shape));
      if (tensor.integer(field::tensor::data_location) == 1) {
        array.values = read_external(tensor, *array.element, count);
      } else if (tensor.has(field::tensor::raw_data)) {
        array.values = read_raw(tensor.text(field::tensor::raw_data), *array.element, count);
      } else {
        array.values = read_listed(tensor, *array.element);
        if (array.values.size() != count)
          refuse({"it has ", array.values.size(), " values for the shape ", array.shape});
        spend(count);
      }
      return array;
    });
  }

 private:
  void allow(std::uint64_t bytes) { allowance_ += 2 * bytes; }

  Numbers read_raw(std::string_view bytes, const Element& element, std::uint64_t count) {
    if (bytes.size() != count * element.bits / 8)
      refuse({"it has ", bytes.size(), " bytes for ", count, " values of ", element.name});
    spend(count);
    Numbers values(static_cast<std::size_t>(count));
    decode(element, bytes, values.data());
    return values;
  }

  static Numbers read_listed(const Message& tensor, const Element& element) {
    if (&element == &float32) return tensor.reals(field::tensor::float_data, element);
    if (&element == &float64) return tensor.reals(field::tensor::double_data, element);
    const bool wide_natural = element.kind == Element::natural && element.bits >= 32;
    const Shape integers = tensor.integers(&element == &int64 ? field::tensor::int64_data
                                           : wide_natural     ? field::tensor::uint64_data
                                                              : field::tensor::int32_data);
    Numbers values(integers.size());
    for (std::size_t i = 0; i < values.size(); ++i) {  // each holds the bits of one value
      decode(element, {reinterpret_cast<const char*>(&integers[i]), element.bits / 8}, &values[i]);
    }
    return values;
  }

  Numbers read_external(const Message& tensor, const Element& element, std::uint64_t count) {
    std::string_view location;
    std::uint64_t offset = 0;
    std::uint64_t length = count * element.bits / 8;
    for (const Message& entry :
         tensor.children(field::tensor::external_data, 16, "external data entries")) {
      const std::string_view key = entry.text(field::entry::key);
      const std::string_view value = entry.text(field::entry::value);
      if (key == "location") location = value;
      if (key != "offset" && key != "length") continue;
      if (!parse_number(value, key == "offset" ? offset : length))
        refuse({"its external ", key, " is ", quote(value)});
    }
    return concerning("its data file " + quote(location), [&] {
      const std::filesystem::path path = locate(location);
      File file{path};
      if (data_files_.insert(path.string()).second) allow(file.size());
      return read_raw(file.read(offset, length), element, count);
    });
  }

  /// Resolves the path of an external data file, which must be inside the model's folder. If the
  /// model is itself a symbolic link, as in a download cache, its target's folder is allowed too.
  std::filesystem::path locate(std::string_view location) const {
    namespace fs = std::filesystem;
    if (!path_) refuse({"a model given as bytes has no folder; load it by its path"});
    const fs::path relative{location};
    if (!relative.has_root_path() && std::ranges::count(relative, fs::path{".."}) == 0 &&
        location.find('\0') == std::string_view::npos) {
      try {
        const fs::path folder = fs::canonical(fs::absolute(*path_).parent_path());
        fs::path found = fs::canonical(folder / relative);
        for (const fs::path& home : {folder, fs::canonical(*path_).parent_path()}) {
          if (std::ranges::mismatch(home, found).in1 == home.end()) return found;
        }
      } catch (const fs::filesystem_error& error) {
        refuse({"cannot be read: ", error.code().message(), "; keep it beside the model"});
      }
    }
    refuse({"it is outside the model's folder"});
  }

  std::optional<std::filesystem::path> path_;
  File file_;
  Message graph_;
  std::int64_t opset_ = 0;
  std::uint64_t allowance_ = 1 << 20;
  std::set<std::string> data_files_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
