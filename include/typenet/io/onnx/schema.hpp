// The numbers of the fields in onnx.proto that are read or written.
#pragma once

#include <cstdint>
#include <string_view>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {
namespace field {

using Tag = std::uint32_t;

// clang-format off
namespace model { enum : Tag { ir_version = 1, producer_name = 2, graph = 7, opset_import = 8 }; }
namespace opset { enum : Tag { domain = 1, version = 2 }; }
namespace graph { enum : Tag { node = 1, name = 2, initializer = 5, input = 11, output = 12 }; }
namespace node { enum : Tag { input = 1, output = 2, name = 3, op_type = 4, attribute = 5, doc_string = 6, domain = 7 }; }
namespace attribute { enum : Tag { name = 1, f = 2, i = 3, s = 4, t = 5, floats = 7, ints = 8, type = 20 }; }
namespace tensor { enum : Tag { dims = 1, data_type = 2, float_data = 4, int32_data = 5, int64_data = 7, name = 8, raw_data = 9, double_data = 10, uint64_data = 11, external_data = 13, data_location = 14 }; }
namespace entry { enum : Tag { key = 1, value = 2 }; }
namespace value_info { enum : Tag { name = 1, type = 2 }; }
namespace type { enum : Tag { tensor_type = 1 }; }
namespace tensor_type { enum : Tag { elem_type = 1, shape = 2 }; }
namespace shape { enum : Tag { dim = 1 }; }
namespace dimension { enum : Tag { dim_value = 1, dim_param = 2 }; }
// clang-format on

}  // namespace field

/// `save_onnx` writes this as the doc_string of the nodes of a scaling layer or a Slice. Without
/// it, the reader could take a uniform scaling for part of an activation, or drop a Slice that
/// keeps every feature.
inline constexpr std::string_view layer_note = "typenet: layer";

/// The same for a scaling layer that was saved before it was calibrated.
inline constexpr std::string_view unset_note = "typenet: unset";

}  // namespace typenet::inline TYPENET_TARGET::detail::io
