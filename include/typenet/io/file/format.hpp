// Recognises a file of the wrong kind by its first bytes, so that the error can say what it is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <typenet/io/file/source.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

enum class Format { safetensors, onnx };

/// A safetensors file begins with the 8-byte length of its header, taken to be under 4 GiB, and
/// then JSON. Test for this first, since the length can look like another format's signature.
inline bool looks_like_safetensors(std::string_view start) {
  using namespace std::string_view_literals;
  return start.size() > 8 && start.substr(4, 4) == "\0\0\0\0"sv &&
         "{ \t\r\n"sv.find(start[8]) != std::string_view::npos;
}

/// ONNX and safetensors files both have control characters near their start, and text does not.
inline bool looks_like_text(std::string_view start) {
  const auto is_control = [](unsigned char code) {
    return code < '\t' || (code > '\r' && code < ' ');
  };
  return start.size() >= 4 && std::ranges::none_of(start, is_control);
}

[[noreturn]] inline void refuse_text(std::string_view text, Format format) {
  const auto has = [&](std::string_view words) { return text.find(words) != text.npos; };
  if (has("\"weight_map\"")) {
    refuse(
        {"this is the index of a sharded model, and holds no tensors. Its \"weight_map\" says "
         "which file holds each tensor; give that file to load_safetensors. If the model needs "
         "tensors from several files, save them as one in Python"});
  }
  if (has("version https://git-lfs"))
    refuse({"this is a Git LFS pointer, not the model; get that with `git lfs pull`"});
  if (has("<html") || has("<HTML") || has("<!DOCTYPE") || has("<!doctype"))
    refuse({"this is a web page; download the file itself, by its raw link"});
  refuse({"this is text, not ", format == Format::onnx ? "an ONNX" : "a safetensors",
          " file; it begins ", quote(text.substr(0, 60))});
}

/// Refuses a file that is known to be of another kind, and says what to do with it.
inline void expect_format(File& file, Format format) {
  if (file.size() == 0) refuse({"the file is empty"});
  const std::string_view start = file.read(0, std::min<std::uint64_t>(file.size(), 4096));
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
  constexpr auto signatures = std::to_array<Signature>({
      {"PK\x03\x04", pickle},
      {"\x80\x02", pickle},
      {"\x80\x03", pickle},
      {"\x80\x04", pickle},
      {"\x80\x05", pickle},
      {"\x89HDF", "an HDF5 file, as Keras writes; export the model to ONNX"},
      {"GGUF", "a GGUF file, as llama.cpp reads; use the model's safetensors file"},
      {"\x93NUMPY", "a NumPy array; in Python, write it with safetensors.numpy.save_file"},
      {"\x1f\x8b", "compressed with gzip; unpack it first"},
      {"\xff\xfe", "UTF-16 text, not a model"},
      {"\xfe\xff", "UTF-16 text, not a model"},
  });
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) refuse({"this is ", signature.advice});
  }
  if (looks_like_text(start)) refuse_text(start, format);
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
