// The ONNX reader behind functions that depend on no network, so that it is compiled once.
#pragma once

#include <concepts>
#include <cstddef>
#include <set>
#include <span>
#include <string>

#include <typenet/layer/tensor.hpp>
#include <typenet/model/spelling.hpp>

#include "settings.hpp"

namespace typenet_embed {

using Files = std::set<std::string>;

/// Returns the external files that it read.
template <std::floating_point T>
Files load_onnx(const Settings& settings, const typenet::detail::Description& type,
                std::size_t inputs, std::span<const typenet::protocol::Tensor> tensors, T* packed);

}  // namespace typenet_embed
