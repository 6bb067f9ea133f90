// Reading and writing ONNX files. See docs/files.md.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/file/save.hpp>
#include <typenet/io/network/packed.hpp>
#include <typenet/io/onnx/match.hpp>
#include <typenet/io/onnx/writer.hpp>
#include <typenet/model/arguments.hpp>
#include <typenet/model/describe.hpp>

namespace typenet::inline TYPENET_TARGET {

struct OnnxOptions {
  std::string output{};  ///< The value to stop at, in place of the graph's output.
};

namespace detail::io {

/// Changes nothing until all is checked. Returns the external files that it read.
template <std::floating_point T>
std::set<std::string> load_onnx(const Source& source, std::string_view output,
                                const Description& type, std::size_t inputs, Table table,
                                T* packed) {
  return concerning(source.name(), [&] {
    const Network network = read_network(source, output);
    const Tensors tensors =
        match_network(network, layers_of(type), static_cast<std::int64_t>(inputs), element_of<T>);
    std::vector<std::string> faulty;
    for (const protocol::Tensor& tensor : table) {
      const Numbers& values = tensors.at(tensor.name.c_str()).values;
      if (!can_hold(std::vector<T>(values.begin(), values.end()), tensor.format))
        faulty.push_back(quote(tensor.name.view()));
    }
    if (!faulty.empty())
      refuse({"its values for these tensors are not finite: ", spell_list(faulty)});
    for (const protocol::Tensor& tensor : table) {
      const Array& array = tensors.at(tensor.name.c_str());
      pack(tensor, Part<double>{array.values, array.unset}, packed);
    }
    return network.data_files;
  });
}

}  // namespace detail::io

/// The file's network as C++ source, such as "Seq<Linear<8, 64>, Tanh, Linear<64, 2>>".
inline std::string onnx_type(const Source& source, const OnnxOptions& options = {}) {
  using namespace detail::io;
  return concerning(source.name(),
                    [&] { return detail::io::spell(read_network(source, options.output)); });
}

/// Takes the weights in the order of the graph, whose every operation must be in the model's type.
/// On any fault it throws `Error`, and the model is as it was.
template <detail::WritableModel M>
void load_onnx(M& model, const Source& source, const OnnxOptions& options = {}) {
  model.rewrite([&](auto* packed) {
    detail::io::load_onnx(source, options.output, detail::description_of<typename M::Net>(),
                          M::inputs, M::tensors, packed);
  });
}

/// Writes a graph from "input" to "output", for any number of rows, in the model's precision.
template <AnyModel M>
void save_onnx(const M& model, const std::filesystem::path& path) {
  using namespace detail::io;
  concerning(path.string(), [&] {
    const Tensors tensors = unpack(places_of(M::tensors, model.packed().data()));
    OnnxWriter writer{tensors, element_of<typename M::Scalar>};
    save_file(path, writer.write(layers_of(detail::description_of<typename M::Net>()), M::inputs,
                                 M::outputs));
  });
}

// For a wrong first argument: see `detail::WrongModel`.
void load_onnx(detail::WrongModel, const Source&, const OnnxOptions& = {});
void save_onnx(detail::WrongModel, const std::filesystem::path&);

}  // namespace typenet::inline TYPENET_TARGET
