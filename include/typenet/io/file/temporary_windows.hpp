// The temporary file of a save, on Windows.
#pragma once

#ifdef _WIN32

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include <io.h>
#include <share.h>

#include <typenet/io/file/system.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A new file in the target's folder. It is removed unless it has replaced the target.
///
/// It takes the first free name of ".typenet-0.tmp", ".typenet-1.tmp" and so on, and so overwrites
/// what a killed save left. Windows renames only a closed file, so a second file reserves the name:
/// ".typenet-0.lock", which only one save can have open, and which vanishes when it is closed.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target) : target_{std::move(target)} {
    constexpr int may_write = 2;
    if (_waccess(target_.c_str(), may_write) != 0 && errno != ENOENT) cannot_write();

    // A name in use gives the same error as a folder that cannot be written. Without a limit, the
    // search would never end in such a folder.
    constexpr unsigned most_saves = 1000;
    for (unsigned number = 0; !lock_; ++number) {
      path_ = target_.parent_path() / join({".typenet-", number, ".lock"});
      lock_.reset(_wfsopen(path_.c_str(), L"wbDN", _SH_DENYRW));
      if (!lock_ && (errno != EACCES || number == most_saves))
        cannot_write(last_system_error() + " (a save creates a new file in the same folder)");
    }
    stream_.reset(_wfsopen(path_.replace_extension(".tmp").c_str(), L"wbN", _SH_DENYRW));
    if (!stream_) cannot_write();
  }

  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  ~TemporaryFile() {
    stream_.reset();
    _wremove(path_.c_str());
  }

  std::FILE* stream() const { return stream_.get(); }

  /// Waits until the disk has all that was written.
  void sync() const {
    if (std::fflush(stream()) != 0 || _commit(_fileno(stream())) != 0) cannot_write();
  }

  void replace_target() {
    stream_.reset();
    std::error_code error;
    std::filesystem::rename(path_, target_, error);
    if (error) cannot_write("a new file cannot take its place: " + error.message());
  }

 private:
  std::filesystem::path target_, path_;
  OwnedStream lock_, stream_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io

#endif
