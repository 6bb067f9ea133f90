// Fashion-MNIST from its four gzipped IDX files, or a stand-in for it.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

inline constexpr int side = 28;
inline constexpr int pixels = side * side;
inline constexpr int classes = 10;

using Image = std::array<float, pixels>;  // 0 is black and 1 is white

struct Images {
  std::vector<Image> images;
  std::vector<int> labels;
};

struct Data {
  Images train;
  Images test;
};

// An IDX file of bytes: a big-endian header (the type, then each dimension), then the items.
inline std::vector<std::uint8_t> read_idx(const std::filesystem::path& path, std::size_t rank,
                                          std::size_t item_size) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.string().c_str(), "rb"),
                                                        gzclose);
  if (!file) throw std::runtime_error("cannot open " + path.string());

  std::vector<std::uint8_t> bytes;
  std::array<std::uint8_t, 65536> block{};
  for (int size = 0; (size = gzread(file.get(), block.data(), block.size())) > 0;) {
    bytes.insert(bytes.end(), block.begin(), block.begin() + size);
  }

  const auto word = [&](std::size_t index) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < 4; ++i) value = value << 8 | bytes[4 * index + i];
    return value;
  };
  const std::size_t header = 4 * (1 + rank);
  if (bytes.size() <= header || word(0) != 0x800 + rank ||
      bytes.size() != header + word(1) * item_size) {
    throw std::runtime_error(path.string() + " is damaged");
  }
  return {bytes.begin() + static_cast<std::ptrdiff_t>(header), bytes.end()};
}

inline Images read_images(const std::filesystem::path& folder, const std::string& part) {
  const auto shades = read_idx(folder / (part + "-images-idx3-ubyte.gz"), 3, pixels);
  const auto labels = read_idx(folder / (part + "-labels-idx1-ubyte.gz"), 1, 1);
  Images set{std::vector<Image>(shades.size() / pixels), {labels.begin(), labels.end()}};
  for (std::size_t i = 0; i < shades.size(); ++i) {
    set.images[i / pixels][i % pixels] = static_cast<float>(shades[i]) / 255;
  }
  return set;
}

inline Data read_fashion_mnist(const std::filesystem::path& folder) {
  return {read_images(folder, "train"), read_images(folder, "t10k")};
}

// Each class is a faint fixed pattern under heavy noise.
inline Data generate_data() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> shade(0, 1);
  std::vector<Image> patterns(classes);
  for (Image& pattern : patterns) std::ranges::generate(pattern, [&] { return shade(random); });

  const auto generate = [&](std::size_t count) {
    Images set{std::vector<Image>(count), std::vector<int>(count)};
    for (std::size_t i = 0; i < count; ++i) {
      set.labels[i] = static_cast<int>(i % classes);
      std::ranges::transform(patterns[i % classes], set.images[i].begin(),
                             [&](float pattern) { return 0.2F * pattern + 0.8F * shade(random); });
    }
    return set;
  };
  return {generate(6000), generate(1000)};
}
