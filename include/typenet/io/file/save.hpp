// Replacing a file in one step.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string_view>
#include <system_error>

#include <typenet/io/file/source.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// Writes a temporary file beside `path` and renames it, so `path` is always old or new, and whole.
/// A link is followed, and an old file's permissions are kept.
inline void save_file(const std::filesystem::path& path, std::string_view contents) {
  namespace fs = std::filesystem;
  fs::path temporary;
  const auto give_up = [&](std::string_view reason) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    refuse({"cannot be written: ", reason});
  };
  try {
    const fs::path target = fs::weakly_canonical(path);
    const fs::file_status old = fs::status(target);
    if (fs::exists(old) && !fs::is_regular_file(old)) give_up("it is not a regular file");

    temporary = target.parent_path() / join({".typenet-", std::random_device{}(), ".tmp"});
    std::ofstream stream{temporary, std::ios::binary};
    if (stream && fs::exists(old)) fs::permissions(temporary, old.permissions());
    if (stream.write(contents.data(), static_cast<std::streamsize>(contents.size())))
      stream.close();
    if (!stream) give_up(last_system_error());
    fs::rename(temporary, target);
  } catch (const fs::filesystem_error& error) {
    give_up(error.code().message());
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
