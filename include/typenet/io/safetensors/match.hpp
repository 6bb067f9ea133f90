// Finds each of a model's tensors in a file, and lists all that is wrong.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/io/network/panels.hpp>
#include <typenet/io/safetensors/metadata.hpp>
#include <typenet/io/safetensors/state_dict.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A tensor that a model needs.
struct Slot {
  std::string name;
  Shape shape;
  bool counts = false;  // holds a count, not weights
  bool is_matrix = false;
  NumberFormat format{};
  bool optional = false;  // may be absent from the file
};

class TensorMatcher {
 public:
  /// `tensors` are those of the reader's file.
  TensorMatcher(SafetensorsReader& reader, const StateDict& tensors, std::span<const Slot> wanted,
                const SafetensorsOptions& options)
      : reader_{reader}, tensors_{tensors}, slots_{wanted}, options_{options} {
    for (const Offer& offer : tensors) consider(offer);
    expect_matches(".transpose", options.transpose);
    expect_matches(".keep", options.keep);
  }

  /// Gives `put` the tensor for a slot, until a fault is met. A matrix comes in bands of rows.
  template <std::floating_point T, std::invocable<Part<T>> Put>
  void take(const Slot& slot, const Put& put) {
    const Offer* offer = claim(slot);
    if (offer == nullptr) return;
    const auto& [name, origin] = *offer;
    const Entry& entry = *origin.entry;
    const bool unset = reader_.header().metadata.contains(key::unset + name);
    if (!slot.counts) coarse_ = coarse_ || entry.element->bits == 16;

    const auto size = static_cast<std::size_t>(count_of(slot.shape));
    const auto length = slot.is_matrix ? static_cast<std::size_t>(entry.shape[1]) : size;
    const Numbers computed = origin.is_computed() ? compute(reader_, origin) : Numbers{};
    std::vector<T> values;
    for (std::size_t first = 0; first < size; first += values.size()) {
      values.resize(std::min(band_rows * length, size - first));
      if (origin.is_computed()) {
        std::ranges::transform(std::span{computed}.subspan(first, values.size()), values.begin(),
                               [](double value) { return static_cast<T>(value); });
      } else {
        reader_.read(entry, first, std::span{values});
      }
      if (!can_hold(values, slot.format)) {
        return fault({"not finite: ", quote(name), " ", entry.shape,
                      " holds NaN, infinity or a value too large for the model"});
      }
      if (slot.counts &&
          (values[0] < 0 || values[0] > T{0x1p53} || values[0] != std::trunc(values[0]))) {
        return fault({"not a count: ", quote(name), " is ", values[0]});
      }
      put(Part<T>{values, unset, first / length, transposes(slot)});
    }
  }

  /// Throws one `Error` for every fault met, and for every tensor that was not used under any of
  /// its names.
  void finish() {
    for (const auto& [name, offer] : unclaimed_) {
      if (name.starts_with(key::optimizer)) continue;  // a checkpoint serves as weights too
      const Origin& origin = offer->second;
      if (!origin.is_computed() && !used_.contains(origin.entry))
        fault({"unexpected: ", quote(offer->first), " ", origin.entry->shape});
    }
    if (!faults_.empty()) refuse({"the tensors do not fit the model", suggest_prefix(), faults_});
  }

  /// Whether any weights were stored in 16 bits.
  bool coarse() const { return coarse_; }

 private:
  /// A tensor of the file, with its name there.
  using Offer = StateDict::value_type;

  /// Files it under its name in the model, unless the options leave it out.
  void consider(const Offer& offer) {
    const Origin& origin = offer.second;
    const auto name = name_in_model(offer.first, options_);
    if (!name) {
      // To ignore a tensor is to ignore its parts, and the names that are tied to it.
      if (origin.kind != Origin::tied && offer.first.starts_with(options_.prefix))
        used_.insert({origin.entry, origin.factor});
      return;
    }
    const Offer*& other = unclaimed_.try_emplace(*name, &offer).first->second;
    if (other->second.entry == origin.entry && other->second.factor == origin.factor) return;
    if (other->second.is_computed() == origin.is_computed()) {
      fault({"ambiguous: ", quote(other->first), " and ", quote(offer.first), " both become ",
             quote(*name)});
    } else if (!origin.is_computed()) {
      other = &offer;  // What the user has renamed goes before what could be computed.
    }
  }

  void fault(std::initializer_list<Piece> pieces) { faults_.append("\n  ").append(join(pieces)); }

  void expect_matches(const char* option, std::span<const std::string> patterns) {
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(slots_,
                               [&](const Slot& slot) { return matches(pattern, slot.name); }))
        fault({option, " = ", quote(pattern), " matches no tensor of the model"});
    }
  }

  bool transposes(const Slot& slot) const {
    return slot.is_matrix && matches_any(options_.transpose, slot.name);
  }

  /// [1, N] loads as [N].
  bool fits(Shape shape, const Slot& slot) const {
    if (transposes(slot)) std::ranges::reverse(shape);
    if (slot.shape.size() < 2 && shape.size() == slot.shape.size() + 1 && shape[0] == 1)
      shape.erase(shape.begin());
    return shape == slot.shape;
  }

  const Offer* claim(const Slot& slot) {
    const auto node = unclaimed_.extract(slot.name);
    if (!node) {
      if (!slot.optional)
        fault({"missing: ", quote(slot.name), " ", slot.shape, variance_advice(slot.name)});
      return nullptr;
    }
    const auto& [name, origin] = *node.mapped();
    const Entry& entry = *origin.entry;
    used_.insert({origin.entry, origin.factor});
    if (origin.kind == Origin::unsupported) {
      fault({"unsupported: ", quote(name), unsupported_advice});
    } else if (!fits(entry.shape, slot)) {
      const bool flipped = fits({entry.shape.rbegin(), entry.shape.rend()}, slot) && slot.is_matrix;
      fault({"misshapen: ", quote(name), " is ", entry.shape, " in the file and ", slot.shape,
             " in the model",
             transposes(slot) ? "; it is marked by .transpose"
             : flipped        ? "; .transpose would make it fit"
                              : ""});
    } else if (entry.element->kind == Element::opaque ||
               (!entry.element->is_real() && !slot.counts)) {
      fault({"wrong type: ", quote(name), " is ", entry.element->name,
             "; weights are F16, BF16, F32 or F64"});
    } else {
      return node.mapped();
    }
    return nullptr;
  }

  /// Many normalisers keep a variance, and to rename it would load it as the deviation.
  std::string variance_advice(std::string_view missing) const {
    if (!missing.ends_with("std")) return "";
    for (const auto& [name, offer] : unclaimed_) {
      if (name.starts_with(missing.substr(0, missing.size() - 3)) && name.ends_with("var"))
        return join({"; do not rename ", quote(offer->first), ", but save sqrt(var + eps)"});
    }
    return "";
  }

  /// The first few other prefixes under which the file has all of the model's tensors.
  std::string suggest_prefix() const {
    constexpr std::size_t most = 4;
    if (slots_.empty()) return "";
    std::map<std::string, const Entry*> entries;
    for (const auto& [name, origin] : tensors_)
      entries.emplace(renamed(name, options_), origin.entry);
    std::string advice;
    std::size_t count = 0;
    for (const auto& [name, first] : entries) {
      if (!name.ends_with(slots_[0].name)) continue;
      const std::string prefix = name.substr(0, name.size() - slots_[0].name.size());
      const auto is_there = [&](const Slot& slot) {
        const auto found = entries.find(prefix + slot.name);
        return found == entries.end() ? slot.optional : fits(found->second->shape, slot);
      };
      if (prefix == options_.prefix || !std::ranges::all_of(slots_, is_there)) continue;
      if (count == most) return advice + " or others";
      advice += join({count++ == 0 ? "; try" : " or", " {.prefix = ", quote(prefix), "}"});
    }
    return advice;
  }

  SafetensorsReader& reader_;
  const StateDict& tensors_;
  std::span<const Slot> slots_;
  const SafetensorsOptions& options_;
  std::map<std::string, const Offer*> unclaimed_;  // by their names in the model
  std::set<const Entry*> used_;
  std::string faults_;
  bool coarse_ = false;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io
