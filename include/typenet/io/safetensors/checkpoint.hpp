// What a checkpoint holds beyond the weights.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <typenet/io/network/packed.hpp>
#include <typenet/io/safetensors/metadata.hpp>
#include <typenet/train/optimizers.hpp>

namespace typenet::inline TYPENET_TARGET {

/// Calls `visit(name, field)` for each setting. An overload of it lets another optimiser be saved.
void for_each_setting(SGD& sgd, auto visit) {
  visit("lr", sgd.lr);
  visit("momentum", sgd.momentum);
  visit("weight_decay", sgd.weight_decay);
  visit("nesterov", sgd.nesterov);
}

template <class O>
  requires std::same_as<O, Adam> || std::same_as<O, AdamW>
void for_each_setting(O& adam, auto visit) {
  visit("lr", adam.lr);
  visit("beta1", adam.beta1);
  visit("beta2", adam.beta2);
  visit("eps", adam.eps);
  visit("weight_decay", adam.weight_decay);
}

void for_each_setting(RMSprop& rmsprop, auto visit) {
  visit("lr", rmsprop.lr);
  visit("alpha", rmsprop.alpha);
  visit("eps", rmsprop.eps);
}

namespace detail::io {

inline std::string setting_key(std::string_view name) { return join({key::optimizer, ".", name}); }

template <class T>
void write_setting(Metadata& metadata, std::string_view name, T value) {
  if constexpr (std::floating_point<T>) {
    metadata[setting_key(name)] = spell_number(value);
  } else {
    metadata[setting_key(name)] = std::to_string(value);
  }
}

template <class T>
void read_setting(const Metadata& metadata, std::string_view name, T& value) {
  const auto found = metadata.find(setting_key(name));
  if (found == metadata.end()) refuse({"it lacks the setting ", quote(name)});
  const std::string& text = found->second;
  std::conditional_t<std::same_as<T, bool>, unsigned, T> number{};
  if (!parse_number(text, number)) refuse({"its setting ", quote(name), " is ", quote(text)});
  value = static_cast<T>(number);
}

/// Training goes on the same only with the same optimiser and the very same network, dropout
/// included.
inline void check_checkpoint(const Metadata& metadata, std::string_view optimizer,
                             std::string_view description) {
  const auto saved = metadata.find(key::optimizer);
  const auto network = metadata.find(key::network);
  if (saved == metadata.end() || network == metadata.end())
    refuse({"this is not a checkpoint; load weights alone with load_safetensors"});
  if (saved->second != optimizer)
    refuse({"it was saved with the optimiser ", quote(saved->second), ", and the trainer has ",
            quote(optimizer)});
  if (!same_network(network->second, description)) {
    refuse({"it was saved from a different network\n  the file:  ", network->second,
            "\n  the model: ", description});
  }
}

/// The model's tensors, then the trained ones again in each of `count` arrays of moments.
template <class T>
std::vector<Place<T>> checkpoint_places(Table table, std::span<T> weights, T* moments,
                                        std::size_t count) {
  std::vector<Place<T>> places = places_of(table, weights.data());
  for (std::size_t moment = 0; moment < count; ++moment) {
    for (const protocol::Tensor& tensor : table) {
      if (tensor.role != protocol::Role::trained) continue;
      places.push_back({join({key::optimizer, ".moment", moment + 1, ".", tensor.name.view()}),
                        &tensor, moments + moment * weights.size()});
    }
  }
  return places;
}

}  // namespace detail::io
}  // namespace typenet::inline TYPENET_TARGET
