// Any bytes give a network or an Error, and a network fits the type that is printed for it.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <string_view>

#include <typenet/io/onnx/match.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace typenet::detail::io;
  std::optional<Network> network;
  try {
    network = read_network(std::as_bytes(std::span{data, size}), "");
    for (const Element* element : {&float64, &float32})
      match_network(*network, parse_layers(spell(*network)), network->inputs, *element);
  } catch (const typenet::Error& error) {
    const bool out_of_range =
        std::string_view{error.what()}.find("cannot hold") != std::string_view::npos;
    if (network && !out_of_range) {
      std::fputs(error.what(), stderr);
      std::abort();
    }
  }
  return 0;
}
