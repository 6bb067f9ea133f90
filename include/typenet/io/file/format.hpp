// Telling from its first bytes that a file is not what the caller thinks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <typenet/io/file/source.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

enum class Format { safetensors, onnx };

/// A header length under 4 GiB, then JSON. The length's own bytes can mimic any other signature.
inline bool looks_like_safetensors(std::string_view start) {
  using namespace std::string_view_literals;
  return start.size() > 8 && start.substr(4, 4) == "\0\0\0\0"sv &&
         "{ \t\r\n"sv.find(start[8]) != std::string_view::npos;
}

/// Refuses a file that is known to be of another kind, and says what to do with it.
inline void expect_format(File& file, Format format) {
  if (file.size() == 0) refuse({"the file is empty"});
  const std::string_view start = file.read(0, std::min<std::uint64_t>(file.size(), 32));
  if (looks_like_safetensors(start)) {
    if (format == Format::safetensors) return;
    refuse({"this is a safetensors file, not ONNX; load it with load_safetensors"});
  }
  if (format == Format::safetensors && start.starts_with('\x08')) {
    refuse({"this looks like an ONNX file, not safetensors; load it with load_onnx"});
  }

  struct Signature {
    std::string_view start, advice;
  };
  constexpr std::string_view pickle =
      "a pickle or zip archive, as torch.save writes to .pt files; in Python, write the weights "
      "with safetensors.torch.save_file(model.state_dict(), path) or the model with "
      "torch.onnx.export";
  constexpr std::string_view page = "a web page; download the file itself, by its raw link";
  constexpr auto signatures = std::to_array<Signature>({
      {"version https://git-lfs", "a Git LFS pointer, not the model; get that with `git lfs pull`"},
      {"PK\x03\x04", pickle},
      {"\x80\x02", pickle},
      {"\x80\x03", pickle},
      {"\x80\x04", pickle},
      {"\x80\x05", pickle},
      {"\x89HDF", "an HDF5 file, as Keras writes; export the model to ONNX"},
      {"<!DOCTYPE", page},
      {"<!doctype", page},
      {"<html", page},
  });
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) refuse({"this is ", signature.advice});
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
