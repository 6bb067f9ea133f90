// Finding the elementwise layers of a file that compute the same as those of a type. Either side
// may have split or joined them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <typenet/io/network/activation.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Numbers of layers.
struct Counts {
  std::size_t of_type;
  std::size_t of_file;
};

/// How many of the first layers scale and shift each feature.
inline std::size_t count_affine(std::span<const Layer> layers) {
  return static_cast<std::size_t>(std::ranges::find_if_not(layers, &Layer::is_affine) -
                                  layers.begin());
}

/// The normal forms of the first none, one, two and more layers, as far as they are elementwise.
inline std::vector<Term> prefix_forms(std::span<const Layer> layers, Reading reading,
                                      const Element& precision) {
  constexpr std::size_t most_layers = 48;
  std::vector<Term> forms(1);
  std::optional<Formula> formula = Formula{};
  for (const Layer& layer : layers.first(std::min(most_layers, layers.size()))) {
    formula = apply_layers({&layer, 1}, *formula, reading);
    if (!formula) break;
    forms.push_back(normal_form(*formula, precision));
  }
  return forms;
}

/// How many of the file's first layers have the form `wanted`, where the type goes on with
/// `scalings` affine layers. A file's layer may add nothing, as in max(max(x, 1), 0), so several
/// counts may fit. This takes the largest, except that it leaves the type the scalings it needs.
inline std::optional<std::size_t> count_matching(const Term& wanted, std::size_t scalings,
                                                 std::span<const Layer> file,
                                                 std::span<const Term> forms) {
  std::optional<std::size_t> best;
  for (std::size_t count = 0; count < forms.size(); ++count) {
    if (!equivalent(wanted, forms[count])) continue;
    const std::size_t left = count_affine(file.subspan(count));
    if (left < scalings && best && count_affine(file.subspan(*best)) >= scalings) break;
    best = count;
    if (scalings > 0 && left == scalings) break;
  }
  return best;
}

/// The most layers at the front of each list that compute the same, if any do. A layer that changes
/// nothing, such as LeakyReLU<1>, needs none on the other side.
inline std::optional<Counts> match_elementwise(std::span<const Layer> type,
                                               std::span<const Layer> file,
                                               const Element& precision) {
  for (const Reading reading : {Reading::as_spelled, Reading::by_name}) {
    const std::vector<Term> wanted = prefix_forms(type, reading, precision);
    const std::vector<Term> found = prefix_forms(file, reading, precision);
    for (std::size_t i = wanted.size(); i-- > 0;) {
      const auto count = count_matching(wanted[i], count_affine(type.subspan(i)), file, found);
      if (count && i + *count > 0) return Counts{i, *count};
    }
  }
  return std::nullopt;
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
