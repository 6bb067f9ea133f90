// Files for the tests to read, write and spoil.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include <typenet/io/safetensors.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

namespace fs = std::filesystem;

// A file from a real exporter. `./dev interop` points to fresh ones.
inline fs::path exported(std::string_view name) {
  const char* folder = std::getenv("TYPENET_EXPORTED");
  return fs::path{folder != nullptr ? folder : TYPENET_TESTS_DIR "/io/data"} / name;
}

inline std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  return text.str();
}

inline std::span<const std::byte> bytes(std::string_view text) {
  return std::as_bytes(std::span{text});
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

// A new folder, removed with all in it.
struct Folder {
  Folder() { fs::create_directory(path); }
  Folder(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path operator/(std::string_view name) const { return path / name; }

  fs::path write(std::string_view name, std::string_view text) const {
    std::ofstream{path / name, std::ios::binary} << text;
    return path / name;
  }

  std::ptrdiff_t size() const { return std::distance(fs::directory_iterator{path}, {}); }

  fs::path path =
      fs::temp_directory_path() / ("typenet-test-" + std::to_string(std::random_device{}()));
};

template <class M>
Values results(const M& model, const std::vector<typename M::Scalar>& inputs) {
  Values all;
  for (std::size_t first = 0; first < inputs.size(); first += M::inputs) {
    for (const auto value : model(std::span{inputs}.subspan(first, M::inputs)))
      all.push_back(value);
  }
  return all;
}

// Against the results that were recorded beside an exported file.
template <class M>
void check_results(const M& model, const std::string& name) {
  CAPTURE(name);
  const fs::path expected = exported(name + ".expected");
  CHECK_THAT(results(model, typenet::read_tensor<typename M::Scalar>(expected, "inputs")),
             Near(typenet::read_tensor<double>(expected, "outputs"), 1e-5));
}

#define CHECK_ERROR(expression, words) CHECK_THAT(error_of([&] { expression; }), contains(words))
