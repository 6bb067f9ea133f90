// Reading parts of a file, on disk or in memory.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <system_error>

#include <typenet/io/file/message.hpp>
#include <typenet/io/file/system.hpp>

namespace typenet::inline TYPENET_TARGET {

/// What a loader reads: a path, or a file's bytes, which must outlive the call.
struct Source {
  Source(const std::convertible_to<std::filesystem::path> auto& file) : path{file} {}
  Source(const std::convertible_to<std::span<const std::byte>> auto& contents) : bytes{contents} {}

  std::string name() const { return path ? path->string() : "the bytes given"; }

  std::optional<std::filesystem::path> path;
  std::span<const std::byte> bytes;
};

namespace detail::io {

class File {
 public:
  explicit File(const Source& source) : bytes_{source.bytes}, size_{bytes_.size()} {
    if (!source.path) return;
    std::error_code error;
    size_ = std::filesystem::file_size(*source.path, error);
    if (error) refuse({"cannot be read: ", error.message()});
    stream_.open(*source.path, std::ios::binary);
    if (!stream_) refuse({"cannot be read: ", last_system_error()});
  }

  std::uint64_t size() const { return size_; }

  /// The bytes asked for, valid until the next call.
  std::string_view read(std::uint64_t offset, std::uint64_t count) {
    expect_present(offset, count);
    const auto length = static_cast<std::size_t>(count);
    if (!stream_.is_open()) return {reinterpret_cast<const char*>(bytes_.data()) + offset, length};
    if (buffer_.size() < length) buffer_.resize(length);
    copy(offset, std::as_writable_bytes(std::span{buffer_.data(), length}));
    return {buffer_.data(), length};
  }

  /// Fills `out` with the bytes from `offset` on.
  void copy(std::uint64_t offset, std::span<std::byte> out) {
    expect_present(offset, out.size());
    if (!stream_.is_open()) {
      std::copy_n(bytes_.data() + offset, out.size(), out.data());
    } else if (!stream_.seekg(static_cast<std::streamoff>(offset))
                    .read(reinterpret_cast<char*>(out.data()), std::ssize(out))) {
      refuse({"reading failed after byte ", offset});
    }
  }

 private:
  void expect_present(std::uint64_t offset, std::uint64_t count) const {
    if (offset > size_ || count > size_ - offset) {
      refuse({"the file is cut short: it has ", size_, " bytes, and ", count,
              " are needed from byte ", offset});
    }
  }

  std::span<const std::byte> bytes_;
  std::uint64_t size_;
  std::ifstream stream_;
  std::string buffer_;
};

}  // namespace detail::io
}  // namespace typenet::inline TYPENET_TARGET
