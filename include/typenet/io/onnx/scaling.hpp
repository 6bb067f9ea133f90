// Converts one kind of scaling layer into another. A file shows only the arithmetic, so what was
// read as `Standardize` may be a `MinMax` in the model's type.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <typenet/io/network/layer.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// (x - offset) / divisor * scale + shift
struct Affine {
  double offset = 0, divisor = 1, scale = 1, shift = 0;
};

/// The combined effect on one feature of a file's consecutive `Standardize` and `Rescale` layers.
inline Affine affine_of(std::span<const Layer> layers, std::size_t feature) {
  Affine whole;
  for (const Layer& layer : layers) {
    const auto value = [&](std::string_view name, double absent) {
      const auto found = layer.tensors.find(name);
      return found == layer.tensors.end() ? absent : at(found->second.values, feature);
    };
    const Affine next{value("mean", 0), value("std", 1), value("scale", 1), value("shift", 0)};
    if (&layer == layers.data()) {
      whole = next;
    } else {
      const double factor = next.scale / next.divisor;
      whole.scale *= factor;
      whole.shift = (whole.shift - next.offset) * factor + next.shift;
    }
  }
  return whole;
}

/// Whether a rounding error in the input of these layers might grow without bound before it is
/// mixed with other features, as it does at a threshold or near the 0 of a root or a logarithm.
/// `after` says the same of whatever follows them.
inline bool magnifies_rounding(std::span<const Layer> layers, bool after) {
  for (const Layer& layer : layers) {
    if (layer.name == "Activation" || layer.name == "Step") return true;
    if (layer.name == "Linear" || (layer.is_norm() && !layer.is_affine())) return false;
    // A branch may also pass its input on, so the layers after it count in any case.
    const auto magnifies = [](const Layers& branch) { return magnifies_rounding(branch, false); };
    if (std::ranges::any_of(layer.branches, magnifies)) return true;
  }
  return after;
}

/// Whether `wanted` can do the arithmetic of the file's layer in the same order, and so give
/// exactly 0 for the same inputs. `Rescale` cannot subtract a mean first, and the other layers are
/// taken to have no shift to add last.
inline bool has_same_steps(const Layer& wanted, const Layer& found) {
  const auto is_zero = [&](std::string_view name) {
    const auto tensor = found.tensors.find(name);
    return tensor == found.tensors.end() ||
           std::ranges::all_of(tensor->second.values, [](double value) { return value == 0; });
  };
  return is_zero(wanted.name == "Rescale" ? "mean" : "shift");
}

/// The tensors that make `wanted` compute the same as `layers`. Returns nothing if rounding them to
/// `element` would change the results. For example, x * scale + shift loses too much precision if a
/// feature has a large mean and a small spread.
inline std::optional<Tensors> convert_scaling(std::span<const Layer> layers, const Layer& wanted,
                                              const Element& element) {
  const auto held = [&](double value) { return rounded_to(element, value); };
  const auto kept = [&](double error) { return is_finite(error) && std::abs(error) <= 1e-5; };
  std::size_t count = 1;
  bool unset = true;
  for (const Layer& layer : layers) {
    for (const auto& [name, array] : layer.tensors) {
      count = std::max(count, array.values.size());
      unset = unset && array.unset;
    }
  }

  Tensors tensors;
  const auto give = [&](const char* name, double value) {
    tensors.try_emplace(name, Array{{wanted.size()}, {}, &element, unset})
        .first->second.values.push_back(value);
  };
  for (std::size_t i = 0; i < count; ++i) {
    const auto [offset, divisor, scale, shift] = affine_of(layers, i);
    const double factor = scale / divisor;
    const double spread = divisor / scale;
    const double centre = offset - shift * spread;
    // `centre` folds the shift into the offset. Rounding loses a shift that is much the smaller.
    const bool keeps_shift =
        kept(((held(centre) - held(offset)) / spread + shift) / std::max(1.0, std::abs(shift)));
    if (wanted.name == "BatchNorm") {
      give("running_mean", offset);
      give("running_var", 1);
      give("weight", factor * std::sqrt(1 + wanted.eps()));
      give("bias", shift);
    } else if (wanted.name == "Rescale") {
      if (!kept(std::abs(offset * factor) * (element.bits == 64 ? 0x1p-53 : 0x1p-24)))
        return std::nullopt;
      give("scale", factor);
      give("shift", shift - offset * factor);
    } else if (wanted.name == "MinMax") {
      if (!keeps_shift || !kept((held(centre + spread) - held(centre)) / spread - 1))
        return std::nullopt;
      give("min", centre);
      give("max", centre + spread);
    } else {
      const double eps = unset ? 0 : wanted.eps();
      if (!keeps_shift || !kept((held(spread - eps) + held(eps)) / spread - 1)) return std::nullopt;
      give("mean", centre);
      give("std", spread - eps);
    }
  }
  return tensors;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
