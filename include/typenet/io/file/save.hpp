// Replacing a file in one step.
#pragma once

#include <cstdio>
#include <filesystem>
#include <random>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include <typenet/io/file/message.hpp>
#include <typenet/io/file/system.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A temporary file that takes the place of the one at `path` once it is on the disk, so that one
/// is always old or new, and whole. A link is followed, and an old file's permissions are kept.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& path) : Replacement{} {
    namespace fs = std::filesystem;
    try {
      target_ = fs::weakly_canonical(path);
      const fs::file_status old = fs::status(target_);
      if (fs::exists(old) && !fs::is_regular_file(old)) give_up("it is not a regular file");
      temporary_ = target_.parent_path() / join({".typenet-", std::random_device{}(), ".tmp"});
      file_ = create(temporary_);
      if (file_ == nullptr) give_up(last_system_error());
      if (fs::exists(old)) fs::permissions(temporary_, old.permissions());
    } catch (const fs::filesystem_error& error) {
      give_up(error.code().message());
    }
  }

  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  ~Replacement() {
    if (file_ != nullptr) std::fclose(file_);
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  template <class T>
  void append(std::span<const T> values) {
    if (std::fwrite(values.data(), sizeof(T), values.size(), file_) != values.size())
      give_up(last_system_error());
  }

  void commit() {
    if (std::fflush(file_) != 0 || !sync(file_) || std::fclose(std::exchange(file_, nullptr)) != 0)
      give_up(last_system_error());
    std::error_code error;
    std::filesystem::rename(temporary_, target_, error);
    if (error) give_up(error.message());
    temporary_.clear();
  }

 private:
  /// Delegating to this makes the destructor run if the other constructor throws.
  Replacement() = default;

  [[noreturn]] static void give_up(std::string_view reason) {
    refuse({"cannot be written: ", reason});
  }

  std::filesystem::path target_, temporary_;
  std::FILE* file_ = nullptr;
};

inline void save_file(const std::filesystem::path& path, std::string_view contents) {
  Replacement file{path};
  file.append<char>(contents);
  file.commit();
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
