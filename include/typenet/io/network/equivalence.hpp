// Finds the elementwise layers of a file that compute the same function as those of the model's
// type. One layer on either side may correspond to several on the other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <typenet/io/network/activation.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// How many layers of the model's type, and how many of the file, a match covers.
struct Counts {
  std::size_t of_type;
  std::size_t of_file;
};

/// How many of the first layers scale and shift each feature.
inline std::size_t count_affine(std::span<const Layer> layers) {
  return static_cast<std::size_t>(std::ranges::find_if_not(layers, &Layer::is_affine) -
                                  layers.begin());
}

/// Element i is the normal form of the first i layers together, so element 0 is plain x. The list
/// ends before the first layer that is not elementwise, or that makes the formula too large.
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

/// How many of the file's first layers together have the form `wanted`. `forms` is the file's
/// `prefix_forms`. Several counts may fit, since a layer may change nothing, like the outer one in
/// max(max(x, 1), 0). This takes the largest, unless that would use up affine layers which are
/// needed to match the `scalings` affine layers that come next in the model's type.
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

/// Finds the longest runs of layers at the front of `type` and `file` that compute the same
/// function. One run may be empty, if the other changes nothing, like LeakyReLU<1>.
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
