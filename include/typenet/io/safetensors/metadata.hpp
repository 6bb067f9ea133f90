// What typenet keeps in a file's metadata, and how it is checked.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/io/network/layer.hpp>
#include <typenet/io/network/packed.hpp>
#include <typenet/io/safetensors/header.hpp>
#include <typenet/io/safetensors/options.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {
namespace key {

inline constexpr const char* version = "typenet.format_version";
inline constexpr const char* network = "typenet.network";
inline constexpr const char* unset = "typenet.unset:";  // followed by a tensor's name
inline constexpr const char* probe_input = "typenet.probe_input";
inline constexpr const char* probe_output = "typenet.probe_output";
inline constexpr const char* optimizer = "typenet.optimizer";  // also the prefix of its tensors

}  // namespace key

inline constexpr const char* format_version = "1";

inline Metadata metadata_for(const std::string& description) {
  return {{"format", "pt"}, {key::version, format_version}, {key::network, description}};
}

inline void check_version(const Metadata& metadata) {
  const auto found = metadata.find(key::version);
  if (found != metadata.end() && found->second != format_version) {
    refuse({"it has format version ", quote(found->second), ", and this typenet reads version ",
            format_version});
  }
}

/// Finds an entry, unless it is ignored. One under the prefix is preferred to that of the whole
/// file.
inline const std::string* find_entry(const Metadata& metadata, const char* name,
                                     const SafetensorsOptions& options) {
  auto found = metadata.find(options.prefix + name);
  if (found == metadata.end()) found = metadata.find(name);
  return found == metadata.end() || matches_any(options.ignore, name) ? nullptr : &found->second;
}

/// The layers from the first to the last under the prefix, less those that are ignored.
inline Layers select_layers(const Layers& layers, const SafetensorsOptions& options) {
  const auto is_under = [&](const Layer& layer) { return layer.path.starts_with(options.prefix); };
  Layers selected;
  const auto last = std::find_if(layers.rbegin(), layers.rend(), is_under).base();
  for (auto layer = std::find_if(layers.begin(), last, is_under); layer != last; ++layer) {
    if (!is_under(*layer) || name_in_model(layer->path, options)) selected.push_back(*layer);
  }
  for (const Layer& layer : layers) {
    for (const Layers& branch : layer.branches) {
      if (selected.empty()) selected = select_layers(branch, options);
    }
  }
  return selected;
}

/// A description as version 0.1.0 wrote it, which left out an RMSNorm's eps if that was 1e-6. Two
/// descriptions are of the very same network if they are equal in this form.
inline std::string without_implied_eps(std::string_view description) {
  constexpr std::string_view layer = "RMSNorm<";
  constexpr std::string_view eps = ", 1e-6>";
  std::string text;
  for (std::size_t at = 0; (at = description.find(layer)) != std::string_view::npos;) {
    const std::size_t end = std::min(description.find_first_not_of("0123456789", at + layer.size()),
                                     description.size());
    text += description.substr(0, end);
    description.remove_prefix(end);
    if (description.starts_with(eps)) description.remove_prefix(eps.size() - 1);
  }
  return text.append(description);
}

inline bool same_network(std::string_view first, std::string_view second) {
  return without_implied_eps(first) == without_implied_eps(second);
}

/// The layers that a load with `.keep` must find unchanged. A layer is *left* if it has tensors,
/// among these `names`, and none of them is loaded. Such a layer may differ, and so may all that
/// lies beyond it as seen from the loaded ones.
inline Layers loaded_part(Layers layers, std::span<const std::string_view> names,
                          const SafetensorsOptions& options) {
  const auto has_tensor = [&](const Layer& layer, bool loaded) {
    return std::ranges::any_of(names, [&](std::string_view name) {
      return name.starts_with(layer.path) && name_in_model(name, options).has_value() == loaded;
    });
  };
  const auto is_loaded = [&](const Layer& layer) { return has_tensor(layer, true); };
  const auto is_left = [&](const Layer& layer) {
    return !is_loaded(layer) && has_tensor(layer, false);
  };
  if (options.keep.empty()) return layers;
  const auto last = std::find_if(layers.rbegin(), layers.rend(), is_loaded).base();
  if (last == layers.begin() && std::ranges::any_of(layers, is_left)) return {};
  layers.erase(std::find_if(last, layers.end(), is_left), layers.end());
  const std::reverse_iterator first{std::ranges::find_if(layers, is_loaded)};
  layers.erase(layers.begin(), std::find_if(first, layers.rend(), is_left).base());
  std::erase_if(layers, is_left);
  for (Layer& layer : layers) {
    for (Layers& branch : layer.branches) branch = loaded_part(std::move(branch), names, options);
  }
  return layers;
}

/// Refuses a file that was saved from another network. Names and nesting may differ, and so may
/// layers that do nothing in inference.
inline void check_network(const Header& header, const Description& network, Table tensors,
                          const SafetensorsOptions& options) {
  constexpr std::size_t longest = 1 << 16;
  const std::string* stored = find_entry(header.metadata, key::network, {.ignore = options.ignore});
  if (stored == nullptr || same_network(*stored, network.text())) return;
  if (stored->size() > longest)
    refuse({"it was saved from another network, of more than ", longest, " letters"});
  std::vector<std::string_view> in_file, in_model;
  for (const auto& [name, entry] : header.tensors) in_file.push_back(name);
  for (const protocol::Tensor& tensor : tensors) in_model.push_back(tensor.name.view());
  const auto compared = [](const Layers& layers, const auto& names, const SafetensorsOptions& by) {
    return spell(select_layers(loaded_part(layers, names, by), by));
  };
  const std::string saved = compared(parse_layers(*stored), in_file, options);
  const std::string wanted = compared(layers_of(network), in_model, {.keep = options.keep});
  if (same_network(saved, wanted)) return;
  refuse({"it was saved from a different network\n  the file:  ", saved, "\n  the model: ", wanted,
          "\nTo load the tensors all the same, pass {.ignore = {\"", key::network, "\"}}"});
}

/// The numbers in a list as Python prints it, nested or not.
inline Numbers parse_numbers(std::string_view text, std::string_view name) {
  constexpr std::string_view separators = "[], \t\r\n";
  Numbers numbers;
  for (std::size_t end = 0; true;) {
    const std::size_t start = text.find_first_not_of(separators, end);
    if (start == std::string_view::npos) return numbers;
    end = text.find_first_of(separators, start);
    const std::string_view word = text.substr(start, end - start);
    if (!parse_number(word, numbers.emplace_back()) || !is_finite(numbers.back()))
      refuse({"its ", name, " is not a list of finite numbers: it has ", quote(word)});
  }
}

/// Rows, and what the network gave for them where it was trained. Empty if the file has none,
/// or if only a part of the model is loaded.
struct Probe {
  Probe(const Metadata& metadata, const SafetensorsOptions& options, std::size_t inputs,
        std::size_t outputs) {
    const std::string* given_input = find_entry(metadata, key::probe_input, options);
    const std::string* given_output = find_entry(metadata, key::probe_output, options);
    if ((given_input == nullptr && given_output == nullptr) || !options.keep.empty()) return;
    input = parse_numbers(given_input != nullptr ? *given_input : "", key::probe_input);
    output = parse_numbers(given_output != nullptr ? *given_output : "", key::probe_output);
    if (input.empty() || input.size() % inputs != 0 ||
        input.size() / inputs * outputs != output.size()) {
      refuse({"its probe has ", input.size(), " inputs and ", output.size(),
              " outputs, and the model has ", inputs, " and ", outputs, " a row", advice});
    }
  }

  /// `tolerance` is a share of the largest output.
  void check(const Numbers& results, double tolerance) const {
    double largest = 0;
    for (const double value : output) largest = std::max(largest, std::abs(value));
    for (std::size_t i = 0; i < output.size(); ++i) {
      if (is_finite(results[i]) && std::abs(results[i] - output[i]) <= tolerance * largest)
        continue;
      refuse({"the model fails the file's probe: value ", i, " is ", results[i], " and should be ",
              output[i],
              ". Check the activations, each eps, and that the probe was made in evaluation mode",
              advice});
    }
  }

  static constexpr const char* advice =
      "\nTo load without the probe, pass {.ignore = {\"typenet.probe_*\"}}";

  Numbers input, output;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
