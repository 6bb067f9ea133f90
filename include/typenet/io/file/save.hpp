// Replacing a file in one step.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

#include <typenet/io/file/temporary_posix.hpp>
#include <typenet/io/file/temporary_windows.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// The file that writing to `path` would change or create, at the end of any symbolic links.
inline std::filesystem::path file_behind(std::filesystem::path path) {
  namespace fs = std::filesystem;
  try {
    // This throws for a loop of links, and for a link that the system forbids us to follow.
    const fs::file_status old = fs::status(path);
    if (fs::exists(old) && !fs::is_regular_file(old)) cannot_write("it is not a regular file");
    while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
    // A link in /proc can lead to an open file that has been deleted.
    if (fs::exists(old) && !fs::exists(path)) cannot_write("it has no name in any folder");
    return path;
  } catch (const fs::filesystem_error& error) {
    cannot_write(error.code().message());
  }
}

/// Whether saving to either path would replace the same file, which need not exist yet.
inline bool same_destination(const std::filesystem::path& first,
                             const std::filesystem::path& second) {
  const std::filesystem::path a = file_behind(first);
  const std::filesystem::path b = file_behind(second);
  std::error_code no_such_folder;
  return a.filename() == b.filename() &&
         std::filesystem::equivalent(a.parent_path() / ".", b.parent_path() / ".", no_such_folder);
}

/// New contents for the file at `path`. They take its place only once they are on the disk, so the
/// file is always whole: the old one or the new one.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& path) : file_{file_behind(path)} {}

  template <class T>
  void append(std::span<const T> values) {
    if (std::fwrite(values.data(), sizeof(T), values.size(), file_.stream()) != values.size())
      cannot_write();
  }

  /// Writes the contents to the disk without replacing the file yet. A save of several files calls
  /// this so that a full disk is noticed before any of them is replaced.
  void sync() { file_.sync(); }

  void commit() {
    file_.sync();
    file_.replace_target();
  }

 private:
  TemporaryFile file_;
};

inline void save_file(const std::filesystem::path& path, std::string_view contents) {
  Replacement file{path};
  file.append<char>(contents);
  file.commit();
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
