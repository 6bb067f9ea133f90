// A file's tensors as PyTorch's modules use them: those that are stored, and those that are tied to
// or computed from stored ones.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/network/tensors.hpp>
#include <typenet/io/safetensors/reader.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Where a tensor's values come from.
struct Origin {
  enum Kind {
    stored,
    tied,         ///< A second name for a stored tensor.
    weight_norm,  ///< `entry` is the direction v, and `factor` is the length g.
    pruned,       ///< `entry` holds the values before pruning, and `factor` is the mask.
    unsupported,  ///< PyTorch computes it from `entry` in some other way.
  };

  Kind kind;
  const Entry* entry;  ///< Has the tensor's shape and type.
  const Entry* factor = nullptr;

  bool is_computed() const { return kind != stored && kind != tied; }
};

/// It points into the `Header` that it was made from.
using StateDict = std::map<std::string, Origin, std::less<>>;

inline constexpr const char* unsupported_advice =
    " is computed by spectral_norm or another parametrization that typenet does not know; in "
    "Python, call remove_parametrizations or remove_spectral_norm before saving";

inline StateDict stored_tensors(const Header& header) {
  StateDict tensors;
  for (const auto& [name, entry] : header.tensors)
    tensors.emplace(name, Origin{Origin::stored, &entry});
  return tensors;
}

/// How many neighbouring values of v share one length in g, or nothing if the shapes are not
/// weight_norm's. There g is a scalar, or has v's size along the axis `dim` and 1 along the others.
inline std::optional<std::int64_t> values_per_length(const Shape& g, const Shape& v) {
  if (g.empty()) return count_of(v);
  for (std::size_t dim = 0; dim < v.size(); ++dim) {
    Shape expected(v.size(), 1);
    expected[dim] = v[dim];
    if (g == expected) return count_of(std::span{v}.subspan(dim + 1));
  }
  return std::nullopt;
}

inline bool is_computable(const Origin& origin) {
  if (origin.factor->element->kind == Element::opaque || !origin.entry->element->is_real()) {
    return false;
  }
  if (origin.kind == Origin::pruned) return origin.factor->shape == origin.entry->shape;
  return values_per_length(origin.factor->shape, origin.entry->shape).has_value();
}

/// The tensors that PyTorch computes from these, under the names that its modules give them.
inline StateDict computed_tensors(const StateDict& tensors) {
  struct Form {
    Origin::Kind kind;
    bool parametrized;  // "0.weight" is stored under "0.parametrizations.weight".
    std::string_view ending, factor_ending;
  };
  constexpr auto forms = std::to_array<Form>({
      {Origin::weight_norm, false, "_v", "_g"},
      {Origin::weight_norm, true, ".original1", ".original0"},
      {Origin::pruned, false, "_orig", "_mask"},
      {Origin::unsupported, false, "_orig", "_u"},
      {Origin::unsupported, true, ".original", ".original"},
  });
  constexpr std::string_view scope = "parametrizations.";

  StateDict computed;
  for (const auto& [name, part] : tensors) {
    for (const Form& form : forms) {
      if (!name.ends_with(form.ending)) continue;
      const std::string stem = name.substr(0, name.size() - form.ending.size());
      const auto factor = tensors.find(join({stem, form.factor_ending}));
      if (factor == tensors.end()) continue;
      Origin origin{form.kind, part.entry, factor->second.entry};
      if (!is_computable(origin)) origin.kind = Origin::unsupported;
      if (!form.parametrized) {
        computed.emplace(stem, origin);
      } else if (const std::size_t at = stem.rfind(scope); at != std::string::npos) {
        // A further parametrization's own tensors, such as "STEM.1._u", sort before the originals.
        if (!tensors.lower_bound(stem + '.')->first.starts_with(stem + ".original"))
          origin.kind = Origin::unsupported;
        computed.emplace(std::string{stem}.erase(at, scope.size()), origin);
      }
    }
  }
  return computed;
}

/// The stored tensors, and the tied and computed ones whose names are free. For a tied tensor,
/// `safetensors.torch.save_model` keeps one name, and maps each other name to it in the metadata.
inline StateDict state_dict(const Header& header) {
  StateDict tensors = stored_tensors(header);
  for (const auto& [name, kept] : header.metadata) {
    if (const auto found = header.tensors.find(kept); found != header.tensors.end())
      tensors.emplace(name, Origin{Origin::tied, &found->second});
  }
  tensors.merge(computed_tensors(tensors));
  return tensors;
}

/// The values of a `weight_norm` or `pruned` tensor. A direction of length 0 gives NaN, as it does
/// in PyTorch.
inline Numbers compute(SafetensorsReader& reader, const Origin& origin) {
  Numbers values = reader.whole<double>(*origin.entry);
  const Numbers factors = reader.whole<double>(*origin.factor);
  if (origin.kind == Origin::pruned) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= factors[i];
    return values;
  }
  const auto run = static_cast<std::size_t>(
      values_per_length(origin.factor->shape, origin.entry->shape).value_or(1));
  const auto group = [&](std::size_t i) { return i / run % factors.size(); };
  Numbers norms(factors.size());
  for (std::size_t i = 0; i < values.size(); ++i) norms[group(i)] += values[i] * values[i];
  for (double& norm : norms) norm = is_finite(norm) ? std::sqrt(norm) : simd::Format<double>::nan;
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = values[i] / norms[group(i)] * factors[group(i)];
  return values;
}

/// A tensor of the `state_dict` by name, if `T` can hold it.
template <class T>
std::vector<T> read_named(SafetensorsReader& reader, std::string_view name) {
  const StateDict tensors = state_dict(reader.header());
  const auto found = tensors.find(name);
  if (found == tensors.end()) refuse({"it has no tensor named ", quote(name)});
  const Origin& origin = found->second;
  if (origin.kind == Origin::unsupported) refuse({quote(name), unsupported_advice});
  if constexpr (std::floating_point<T>) {
    if (origin.is_computed()) {
      const Numbers values = compute(reader, origin);
      return {values.begin(), values.end()};
    }
  }
  return reader.read_as<T>(*origin.entry, name);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
