// Checks the layers of a file against those of a type, and gives each tensor its name in the type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/equivalence.hpp>
#include <typenet/io/onnx/reader.hpp>
#include <typenet/io/onnx/scaling.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

class Matcher {
 public:
  /// The model will hold its values as `element`, and the file computes in `precision`. Constants
  /// are compared in the narrower of the two.
  Matcher(const Element& element, const Element& precision)
      : element_{element}, precision_{element.bits < precision.bits ? element : precision} {}

  /// Matches the two lists and fills `tensors`, or throws at the first difference. `exact` says
  /// that the layers after these would magnify rounding errors: see `magnifies_rounding`.
  void match(std::span<const Layer> type, std::span<const Layer> file, bool exact = false) {
    while (!type.empty() || !file.empty()) {
      const auto [of_type, of_file] = match_front(type, file, exact);
      type = type.subspan(of_type);
      file = file.subspan(of_file);
    }
  }

  /// The file's tensors, by their names in the model's type. A tensor with a single value is to be
  /// filled with that value.
  Tensors tensors;

 private:
  [[noreturn]] static void differ(const Layer& layer, std::string_view found) {
    const std::string_view path{layer.path};
    refuse({"the file has ", found, " where the type has ", spell(layer),
            path.empty() ? "" : join({" (layer ", path.substr(0, path.size() - 1), ")"}),
            layer.name == "BatchNorm" ? "; an exporter may fold BatchNorm into the Linear before it"
                                      : ""});
  }

  /// Matches the first layers, and says how many of each list that took.
  Counts match_front(std::span<const Layer> type, std::span<const Layer> file, bool exact) {
    if (const auto counts = match_elementwise(type, file, precision_)) return *counts;
    if (type.empty()) refuse({"the file has ", spell(file[0]), " where the type has nothing more"});
    if (file.empty()) differ(type[0], "nothing more");
    const Layer& wanted = type[0];
    const Layer& found = file[0];
    exact = magnifies_rounding(file.subspan(1), exact);
    if (wanted.is_affine() && found.is_scaling()) return {1, match_scaling(type, file, exact)};
    if (wanted.name != found.name || !same_arguments(wanted, found)) differ(wanted, spell(found));

    if (wanted.name == "Gated") {
      match_factors(wanted.branches, found.branches, exact);
    } else if (wanted.name == "Residual") {
      match(wanted.branches[0], found.branches[0], exact);
    }
    // Exporters leave out a bias of zeros, and a norm need not have weights.
    const bool biased =
        wanted.name == "Linear" ? wanted.arguments.size() == 2 : wanted.name == "LayerNorm";
    if (biased)
      tensors[wanted.path + "bias"] = {{wanted.size(wanted.name == "Linear" ? 1 : 0)}, {0}};
    if (wanted.is_norm()) tensors[wanted.path + "weight"] = {{wanted.size()}, {1}};
    keep(wanted, found.tensors);
    return {1, 1};
  }

  static bool same_arguments(const Layer& wanted, const Layer& found) {
    if (wanted.is_norm())
      return wanted.size() == found.size() && same_float(wanted.eps(), found.eps());
    return wanted.arguments.size() <= found.arguments.size() &&
           std::equal(wanted.arguments.begin(), wanted.arguments.end(), found.arguments.begin());
  }

  void keep(const Layer& wanted, const Tensors& found) {
    for (const auto& [name, array] : found) tensors[wanted.path + name] = array;
    if (wanted.name == "BatchNorm")
      tensors[wanted.path + "num_batches_tracked"] = {{}, {0}, &int64};
  }

  /// A product may have its factors in either order.
  void match_factors(const std::vector<Layers>& type, const std::vector<Layers>& file, bool exact) {
    try {
      match(type[0], file[0], exact);
      match(type[1], file[1], exact);
    } catch (const Error& first) {
      try {
        match(type[0], file[1], exact);
        match(type[1], file[0], exact);
      } catch (const Error&) {
        throw first;
      }
    }
  }

  /// Converts the file's first scaling layers to the type's first layer, and returns how many it
  /// used. If the file has more of them in a row than the type, the extra ones are folded into this
  /// layer. Folding changes the rounding, so it is not done if `exact` is true: the 1e-8 in log((1
  /// - x) + 1e-8) would be lost.
  std::size_t match_scaling(std::span<const Layer> type, std::span<const Layer> file, bool exact) {
    const Layer& wanted = type[0];
    if (wanted.size() != file[0].size() || (exact && !has_same_steps(wanted, file[0])))
      differ(wanted, spell(file[0]));
    const std::size_t of_type = count_affine(type);
    const std::size_t of_file = count_affine(file);
    std::size_t count = 1;
    while (!exact && of_type + count <= of_file && file[count].is_scaling()) ++count;

    const auto converted = convert_scaling(file.first(count), wanted, element_);
    if (!converted)
      differ(wanted, spell(file[0]) + ", with values that the type's layer cannot hold exactly,");
    keep(wanted, *converted);
    return count;
  }

  const Element& element_;
  const Element& precision_;
};

/// The file's tensors by their names in `type`.
inline Tensors match_network(const Network& file, const Layers& type, std::int64_t inputs,
                             const Element& element) {
  Matcher matcher{element, *file.precision};
  try {
    matcher.match(type, file.layers);
    if (inputs != file.inputs)
      refuse({"the file has ", file.inputs, " inputs where the type has ", inputs});
  } catch (const Error& error) {
    refuse({error.what(), "\nThe type that fits is ", spell(file)});
  }
  return std::move(matcher.tensors);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
