// Reading and writing safetensors files: weights, single tensors and checkpoints. See
// docs/files.md.
#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <typenet/io/file/save.hpp>
#include <typenet/io/safetensors/checkpoint.hpp>
#include <typenet/io/safetensors/match.hpp>
#include <typenet/io/safetensors/writer.hpp>
#include <typenet/model/describe.hpp>
#include <typenet/train/trainer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail::io {

/// Fills each place from the file, or throws for all that do not fit. Says whether any weights were
/// stored in 16 bits.
template <std::floating_point T>
bool fill(SafetensorsReader& reader, const std::vector<Place<T>>& places,
          const SafetensorsOptions& options) {
  std::vector<Slot> slots;
  slots.reserve(places.size());
  for (const Place<T>& place : places) {
    slots.push_back(
        {place.name, shape_of(*place.tensor), place.tensor->role == protocol::Role::counter});
  }
  TensorMatcher matcher{reader, slots, options};
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const auto put = [&](const auto& part) { pack(*places[i].tensor, part, places[i].packed); };
    slots[i].counts ? matcher.take<double>(slots[i], put) : matcher.take<T>(slots[i], put);
  }
  matcher.finish();
  return matcher.coarse();
}

}  // namespace detail::io

/// Takes each tensor by name. On any fault it throws `Error`, and the model is as it was.
template <AnyModel M>
void load_safetensors(M& model, const Source& source, const SafetensorsOptions& options = {}) {
  using namespace detail::io;
  using T = typename M::Scalar;
  concerning(source.name(), [&] {
    SafetensorsReader reader{source};
    const Metadata& metadata = reader.header().metadata;
    check_version(metadata);
    const auto staged = std::make_unique<M>(model);
    const bool coarse = fill(reader, places_of(M::tensors, staged->packed().data()), options);
    check_network(metadata, describe<typename M::Net>(), options);

    const Probe probe{metadata, options, M::inputs, M::outputs};
    const std::vector<T> inputs(probe.input.begin(), probe.input.end());
    Numbers results;
    for (std::size_t first = 0; first < inputs.size(); first += M::inputs) {
      for (const T value : (*staged)(std::span{inputs}.subspan(first, M::inputs)))
        results.push_back(value);
    }
    probe.check(results, coarse || std::same_as<typename M::Number, BFloat16> ? 3e-2 : 1e-4);
    model = *staged;
  });
}

/// One tensor, flat and row-major. Integers may be read as reals, but not the reverse.
template <class T>
  requires(std::is_arithmetic_v<T> && !std::same_as<T, bool>)
std::vector<T> read_tensor(const Source& source, std::string_view name) {
  using namespace detail::io;
  return concerning(source.name(), [&] { return SafetensorsReader{source}.read<T>(name); });
}

/// Writes the tensors under PyTorch's names, with the network's description.
template <AnyModel M>
void save_safetensors(const M& model, const std::filesystem::path& path) {
  using namespace detail::io;
  concerning(path.string(), [&] {
    const Tensors tensors = unpack(places_of(M::tensors, model.packed().data()));
    save_file(path, write_safetensors(tensors, metadata_for(describe<typename M::Net>(), tensors)));
  });
}

/// Writes the model, and the optimiser's state and settings, the step count and the seed.
template <class M, class L, class Optimizer>
void save_checkpoint(const Trainer<M, L, Optimizer>& trainer, const std::filesystem::path& path) {
  using namespace detail::io;
  concerning(path.string(), [&] {
    const auto& state = trainer.state();
    const Tensors tensors =
        unpack(checkpoint_places(M::tensors, std::as_const(trainer.model()).packed(),
                                 state.moments.data(), Optimizer::moments));
    Metadata metadata = metadata_for(describe<typename M::Net>(), tensors);
    metadata[key::optimizer] = detail::class_name<Optimizer>();
    Optimizer optimizer = trainer.optimizer();
    optimizer.check();
    for_each_setting(optimizer,
                     [&](const char* name, auto value) { write_setting(metadata, name, value); });
    write_setting(metadata, "steps", state.steps);
    write_setting(metadata, "seed", state.seed.value);
    save_file(path, write_safetensors(tensors, std::move(metadata)));
  });
}

/// Makes the trainer and its model go on as the saved ones would have, bit for bit. On any fault it
/// throws `Error`, and both are as they were.
template <class M, class L, class Optimizer>
void load_checkpoint(Trainer<M, L, Optimizer>& trainer, const Source& source) {
  using namespace detail::io;
  concerning(source.name(), [&] {
    SafetensorsReader reader{source};
    const Metadata& metadata = reader.header().metadata;
    check_version(metadata);
    check_checkpoint(metadata, detail::class_name<Optimizer>(), describe<typename M::Net>());
    Optimizer optimizer = trainer.optimizer();
    for_each_setting(optimizer,
                     [&](const char* name, auto& value) { read_setting(metadata, name, value); });
    optimizer.check();
    auto state = trainer.state();
    read_setting(metadata, "steps", state.steps);
    read_setting(metadata, "seed", state.seed.value);
    const auto staged = std::make_unique<M>(trainer.model());
    fill(reader,
         checkpoint_places(M::tensors, staged->packed(), state.moments.data(), Optimizer::moments),
         {});

    trainer.restore(std::move(state));
    trainer.optimizer() = optimizer;
    trainer.model() = *staged;
  });
}

}  // namespace typenet::inline TYPENET_TARGET
