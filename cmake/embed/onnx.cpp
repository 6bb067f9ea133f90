#include "onnx.hpp"

#include <typenet/io/onnx.hpp>

namespace typenet_embed {

void write_type(const Settings& settings) {
  typenet::detail::io::save_file(settings.folder + "/type.inc",
                                 typenet::onnx_type(settings["FILE"], {settings["OUTPUT"]}));
}

template <std::floating_point T>
Files load_onnx(const Settings& settings, const typenet::detail::Description& type,
                std::size_t inputs, std::span<const typenet::protocol::Tensor> tensors, T* packed) {
  return typenet::detail::io::load_onnx(settings["FILE"], settings["OUTPUT"], type, inputs, tensors,
                                        packed);
}

using typenet::detail::Description, typenet::detail::io::Table;
template Files load_onnx(const Settings&, const Description&, std::size_t, Table, float*);
template Files load_onnx(const Settings&, const Description&, std::size_t, Table, double*);

}  // namespace typenet_embed
