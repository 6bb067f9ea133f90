// Any bytes give finite values that fit their tensors, or an Error.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <span>
#include <vector>

#include <typenet/io/safetensors/match.hpp>

namespace {

using namespace typenet::detail::io;

void load(SafetensorsReader& reader, const typenet::SafetensorsOptions& options) {
  // Asking for what the file has lets every input reach the conversions.
  std::vector<Slot> slots{{"0.weight", {6, 4}}};
  const StateDict tensors = state_dict(reader.header());
  for (const auto& [name, origin] : tensors) {
    const Shape& shape = origin.entry->shape;
    if (count_of(shape) > 0) slots.push_back({name, shape, shape.empty()});
  }
  TensorMatcher matcher{reader, tensors, slots, options};
  for (const Slot& slot : slots) {
    matcher.take<float>(slot, [&](const Part<float>& part) {
      if (std::ssize(part.values) > count_of(slot.shape) || !all_finite(part.values)) std::abort();
    });
  }
  matcher.finish();
}

bool refuses(const auto& work) {
  try {
    work();
    return false;
  } catch (const typenet::Error&) {
    return true;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<typenet::SafetensorsOptions> choices{
      {}, {"1", {"*a*n"}, {{"bias", "weight"}}, {"*.weight"}}, {.keep = {"3.*"}}};
  refuses([&] {
    SafetensorsReader reader{std::as_bytes(std::span{data, size})};
    const Metadata& metadata = reader.header().metadata;
    refuses([&] { check_version(metadata); });
    for (const auto& options : choices) {
      refuses([&] { load(reader, options); });
      refuses([&] {
        check_network(reader.header(), parse_description("Seq<Linear<4, 6>, ReLU>"), {}, options);
      });
      refuses([&] { Probe{metadata, options, 4, 3}; });
    }
  });
  return 0;
}
