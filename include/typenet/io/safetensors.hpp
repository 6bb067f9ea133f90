// Reading and writing safetensors files: weights, single tensors and checkpoints. See
// docs/files.md.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <typenet/io/network/staging_buffer.hpp>
#include <typenet/io/safetensors/checkpoint.hpp>
#include <typenet/io/safetensors/match.hpp>
#include <typenet/io/safetensors/writer.hpp>
#include <typenet/model/describe.hpp>
#include <typenet/train/trainer.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail::io {

/// Weights may come in any form that PyTorch writes. A checkpoint stores every tensor as it is.
enum class Contents { weights, checkpoint };

/// Fills each place from the file, or throws for all that do not fit. Says whether any weights were
/// stored in 16 bits.
template <std::floating_point T>
bool fill(SafetensorsReader& reader, Contents contents, const std::vector<Place<T>>& places,
          const SafetensorsOptions& options = {}) {
  const bool strict = contents == Contents::checkpoint;
  std::vector<Slot> wanted;
  wanted.reserve(places.size());
  for (const Place<T>& place : places) {
    const bool counts = place.tensor->role == protocol::Role::counter;
    // No result depends on BatchNorm's count, and PyTorch too loads a file without it.
    const bool optional = (!strict && counts && place.name.ends_with("num_batches_tracked")) ||
                          matches_any(options.keep, place.name);
    wanted.push_back({place.name, shape_of(*place.tensor), counts, place.tensor->is_matrix,
                      place.tensor->format, optional});
  }
  const StateDict tensors = strict ? stored_tensors(reader.header()) : state_dict(reader.header());
  TensorMatcher matcher{reader, tensors, wanted, options};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto put = [&](const auto& part) { pack(*places[i].tensor, part, places[i].packed); };
    wanted[i].counts ? matcher.take<double>(wanted[i], put) : matcher.take<T>(wanted[i], put);
  }
  matcher.finish();
  return matcher.coarse();
}

/// Gives the model the staged numbers if they pass the probe, and else leaves it as it was.
template <AnyModel M, class T>
void adopt(M& model, std::span<T> staged, const Probe& probe, double tolerance) {
  const auto copy_staged = [staged](T* packed) { std::ranges::copy(staged, packed); };
  if (probe.input.empty()) return model.rewrite(copy_staged);
  const std::vector<T> inputs(probe.input.begin(), probe.input.end());
  model.rewrite([staged](T* packed) { std::swap_ranges(staged.begin(), staged.end(), packed); });
  try {
    Numbers results;
    for (std::size_t first = 0; first < inputs.size(); first += M::inputs) {
      for (const T value : model(std::span{inputs}.subspan(first, M::inputs)))
        results.push_back(value);
    }
    probe.check(results, tolerance);
  } catch (...) {
    model.rewrite(copy_staged);
    throw;
  }
}

}  // namespace detail::io

/// Takes each tensor by name. On any fault it throws `Error`, and the model is as it was.
template <detail::WritableModel M>
void load_safetensors(M& model, const Source& source, const SafetensorsOptions& options = {}) {
  using namespace detail::io;
  using T = typename M::Scalar;
  concerning(source.name(), [&] {
    SafetensorsReader reader{source};
    const Metadata& metadata = reader.header().metadata;
    check_version(metadata);
    const StagingBuffer<T> staged{model.packed().size()};
    if (!options.keep.empty()) std::ranges::copy(model.packed(), staged.values().begin());
    const bool coarse =
        fill(reader, Contents::weights, places_of(M::tensors, staged.values().data()), options);
    check_network(reader.header(), detail::description_of<typename M::Net>(), M::tensors, options);
    adopt(model, staged.values(), Probe{metadata, options, M::inputs, M::outputs},
          coarse || std::same_as<typename M::Number, BFloat16> ? 3e-2 : 1e-4);
  });
}

/// One tensor, flat and row-major. Integers may be read as reals, but not the reverse.
template <class T>
  requires(std::is_arithmetic_v<T> && !std::same_as<T, bool>)
std::vector<T> read_tensor(const Source& source, std::string_view name) {
  using namespace detail::io;
  return concerning(source.name(), [&] {
    SafetensorsReader reader{source};
    return read_named<T>(reader, name);
  });
}

/// Writes the tensors under PyTorch's names, with the network's description.
template <AnyModel M>
void save_safetensors(const M& model, const std::filesystem::path& path) {
  using namespace detail::io;
  concerning(path.string(), [&] {
    write_safetensors(path, places_of(M::tensors, model.packed().data()),
                      metadata_for(describe<typename M::Net>()));
  });
}

/// Writes the model, and the optimiser's state and settings, the step count and the seed.
template <class M, class L, class Optimizer>
void save_checkpoint(const Trainer<M, L, Optimizer>& trainer, const std::filesystem::path& path) {
  using namespace detail::io;
  concerning(path.string(), [&] {
    const auto& state = trainer.state();
    Metadata metadata = metadata_for(describe<typename M::Net>());
    metadata[key::optimizer] = detail::class_name<Optimizer>();
    Optimizer optimizer = trainer.optimizer();
    optimizer.check();
    for_each_setting(optimizer,
                     [&](const char* name, auto value) { write_setting(metadata, name, value); });
    write_setting(metadata, "steps", state.steps);
    write_setting(metadata, "seed", state.seed.value);
    const std::span<const typename M::Scalar> weights = trainer.model().packed();
    write_safetensors(
        path, checkpoint_places(M::tensors, weights, state.moments.data(), Optimizer::moments),
        std::move(metadata));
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
    const StagingBuffer<typename M::Scalar> staged{trainer.model().packed().size()};
    fill(reader, Contents::checkpoint,
         checkpoint_places(M::tensors, staged.values(), state.moments.data(), Optimizer::moments));

    trainer.restore(std::move(state));
    trainer.optimizer() = optimizer;
    trainer.model().rewrite([&](auto* packed) { std::ranges::copy(staged.values(), packed); });
  });
}

// For a wrong first argument: see `detail::WrongModel`.
void load_safetensors(detail::WrongModel, const Source&, const SafetensorsOptions& = {});
void save_safetensors(detail::WrongModel, const std::filesystem::path&);

}  // namespace typenet::inline TYPENET_TARGET
