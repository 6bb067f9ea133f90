// The models that write_files saves, for the other programs to compare with.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

#include <typenet/typenet.hpp>

namespace models {

using namespace typenet;

using Large = Seq<Linear<512, 512>, ReLU, Linear<512, 512>, Tanh, Linear<512, 10>, Softmax>;
static_assert(Model<Large>::parameter_count * sizeof(float) >= 2 << 20);

using Edges = Seq<Named<"a\\b\n*/", Linear<3, 2>>, Activation<where(dsl::x < 0, 0.1, dsl::x)>>;

// Minus zero, the least and the greatest subnormal number, the greatest of all, 0.1 and -1.
inline constexpr std::array<std::uint32_t, 6> edge_bits{0x80000000, 0x00000001, 0x807fffff,
                                                        0x7f7fffff, 0x3dcccccd, 0xbf800000};

inline constexpr auto edges = [] {
  StaticModel<Edges> model;
  model.rewrite([](float* packed) {
    std::ranges::transform(edge_bits, packed, std::bit_cast<float, std::uint32_t>);
  });
  return model;
}();

}  // namespace models

bool same_bits(const auto& a, const auto& b) {
  return std::ranges::equal(std::as_bytes(a.packed()), std::as_bytes(b.packed()));
}

bool near(const auto& a, const auto& b, double margin) {
  return std::ranges::equal(a, b, [&](double x, double y) { return std::abs(x - y) <= margin; });
}

inline void check(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "Not so: %s\n", claim);
  std::exit(1);
}
