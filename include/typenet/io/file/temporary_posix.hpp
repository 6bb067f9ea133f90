// The temporary file of a save, on Linux, macOS and other POSIX systems.
#pragma once

#ifndef _WIN32

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <typenet/io/file/attributes.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

/// A new file in the target's folder, with the target's attributes. It is removed unless it has
/// replaced the target.
///
/// It takes the first free name of ".typenet-HOST-0.tmp", ".typenet-HOST-1.tmp" and so on, and is
/// locked for as long as it has that name. A file of such a name without a lock was therefore left
/// by a killed save, and the next save removes it. Some network file systems do not show one
/// machine's locks to another, so a file of another host is removed only if nobody has written it
/// for an hour.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target) : TemporaryFile{} {
    target_ = std::move(target);
    FileStatus old{};
    const bool replaces = ::stat(target_.c_str(), &old) == 0;
    if (replaces && ::faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0) cannot_write();

    unsigned number = 0;
    while (!create(numbered(number), replaces ? old.st_mode & S_IRWXU : 0666)) ++number;
    remove_leftovers();
    if (replaces) copy_attributes(target_, old, path_, fileno(stream()));
  }

  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  ~TemporaryFile() {
    if (!path_.empty()) ::unlink(path_.c_str());
  }

  std::FILE* stream() const { return stream_.get(); }

  /// Waits until the disk has all that was written.
  void sync() const {
    if (std::fflush(stream()) != 0 || !sync(fileno(stream()))) cannot_write();
  }

  /// Renames this file to the target, and waits until the disk has the new name.
  void replace_target() {
    if (!has_name(fileno(stream()), path_)) {
      path_.clear();
      cannot_write("another program removed its temporary file");
    }
    if (std::rename(path_.c_str(), target_.c_str()) != 0)
      cannot_write("a new file cannot take its place: " + last_system_error());
    path_.clear();
    // A folder that may be written but not read cannot be opened, and so cannot be synced.
    const Descriptor folder{::open((target_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC)};
    if (folder.number >= 0 && !sync(folder.number))
      refuse({"was written, but may not outlast a power cut: ", last_system_error()});
  }

 private:
  static constexpr std::string_view prefix = ".typenet-";
  static constexpr std::string_view suffix = ".tmp";

  struct Descriptor {
    explicit Descriptor(int opened) : number{opened} {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
      if (number >= 0) ::close(number);
    }

    int number;
  };

  /// Delegating to this makes the destructor run if the other constructor throws.
  TemporaryFile() = default;

  static std::string prefix_of_this_host() {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    const std::string name = std::filesystem::path{host.data()}.filename().native();
    return join({prefix, name.substr(0, 200), "-"});
  }

  std::filesystem::path numbered(unsigned number) const {
    return target_.parent_path() / join({prefix_of_this_host(), number, suffix});
  }

  /// Removes the temporary files that killed saves left in the folder. It ignores errors, since the
  /// folder may not be readable, and other saves may be at work in it.
  void remove_leftovers() const {
    namespace fs = std::filesystem;
    const std::string own = prefix_of_this_host();
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours{1};
    std::error_code error;
    for (fs::directory_iterator entry{target_.parent_path() / ".", error}, end; entry != end;
         entry.increment(error)) {
      const std::string name = entry->path().filename().native();
      if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
      if (name == path_.filename().native()) continue;
      if (name.starts_with(own) || entry->last_write_time(error) < long_ago)
        remove_if_abandoned(entry->path());
    }
  }

  /// Returns false if the name is in use.
  bool create(const std::filesystem::path& path, mode_t mode) {
    remove_if_abandoned(path);
    Descriptor file{::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
    if (file.number < 0) {
      if (errno == EEXIST) return false;
      cannot_write(last_system_error() + " (a save creates a new file in the same folder)");
    }
    // Until the file is locked, another save may think it abandoned, and lock or remove it. Any
    // other failure to lock means that the file system has no locks, and then no save removes it.
    if (::flock(file.number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    if (!has_name(file.number, path)) return false;
    stream_.reset(::fdopen(file.number, "wb"));
    if (!stream_) cannot_write();
    file.number = -1;
    path_ = path;
    return true;
  }

  static void remove_if_abandoned(const std::filesystem::path& path) {
    const Descriptor file{::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
    if (file.number >= 0 && ::flock(file.number, LOCK_EX | LOCK_NB) == 0 &&
        has_name(file.number, path)) {
      ::unlink(path.c_str());
    }
  }

  static bool has_name(int descriptor, const std::filesystem::path& path) {
    FileStatus opened{};
    FileStatus named{};
    return ::fstat(descriptor, &opened) == 0 && ::lstat(path.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
  }

  static bool sync(int descriptor) {
#ifdef F_FULLFSYNC  // On macOS, `fsync` leaves the data in the drive's cache.
    if (::fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
    return ::fsync(descriptor) == 0 || errno == EINVAL;  // EINVAL: syncing is not supported.
  }

  std::filesystem::path target_, path_;
  OwnedStream stream_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail::io

#endif
