// Which of a file's tensors are read, and under what names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET {

/// These apply to a name in this order. In a pattern, * stands for any text.
struct SafetensorsOptions {
  struct Ending {
    std::string from, to;
  };

  std::string prefix{};                  ///< Cut from the names; tensors outside it are not read.
  std::vector<std::string> ignore{};     ///< Patterns of names to pass over.
  std::vector<Ending> rename{};          ///< The first ending that a name has is replaced.
  std::vector<std::string> transpose{};  ///< Patterns of matrices that are stored as [In, Out].
  std::vector<std::string> keep{};       ///< Patterns of the model's tensors to leave as they are.
};

namespace detail::io {

inline bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  for (std::size_t position = star; true;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return name.substr(position).ends_with(pattern);
    position = name.find(pattern.substr(0, star), position);
    if (position == std::string_view::npos) return false;
    position += star;
  }
}

inline bool matches_any(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [&](std::string_view pattern) { return matches(pattern, name); });
}

inline std::string renamed(std::string name, const SafetensorsOptions& options) {
  for (const auto& [from, to] : options.rename) {
    if (name.ends_with(from)) return name.replace(name.size() - from.size(), from.size(), to);
  }
  return name;
}

/// What the model calls a tensor of the file; nothing if it is not to be read.
inline std::optional<std::string> name_in_model(std::string_view name,
                                                const SafetensorsOptions& options) {
  if (!name.starts_with(options.prefix)) return std::nullopt;
  name.remove_prefix(options.prefix.size());
  if (matches_any(options.ignore, name)) return std::nullopt;
  std::string result = renamed(std::string{name}, options);
  return matches_any(options.keep, result) ? std::nullopt : std::optional{result};
}

}  // namespace detail::io
}  // namespace typenet::inline TYPENET_TARGET
