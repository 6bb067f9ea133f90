// Giving a new file the owner, permissions and extended attributes of the file that it will
// replace.
#pragma once

#ifndef _WIN32

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#endif

#include <typenet/io/file/system.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

using FileStatus = struct stat;

#ifdef __linux__

/// A file's extended attributes, by name. Its access control list (ACL) is one of them.
inline std::map<std::string, std::string> extended_attributes(const std::filesystem::path& path) {
  const auto fetch = [](auto call) {
    std::string bytes(std::size_t{1} << 16, '\0');  // Linux allows no more.
    const ssize_t size = call(bytes.data(), bytes.size());
    if (size < 0 && errno != ENOTSUP)
      cannot_write("its extended attributes cannot be read: " + last_system_error());
    return bytes.substr(0, size < 0 ? 0 : static_cast<std::size_t>(size));
  };
  const std::string names =
      fetch([&](char* out, std::size_t size) { return ::listxattr(path.c_str(), out, size); });
  std::map<std::string, std::string> attributes;
  for (std::size_t start = 0; start < names.size(); start = names.find('\0', start) + 1) {
    const char* name = &names[start];
    attributes[name] = fetch(
        [&](char* out, std::size_t size) { return ::getxattr(path.c_str(), name, out, size); });
  }
  return attributes;
}

inline void copy_extended_attributes(const std::filesystem::path& from,
                                     const std::filesystem::path& to, int descriptor) {
  // A new file inherits its folder's default ACL, which the old file may not have.
  constexpr const char* acl = "system.posix_acl_access";
  const auto present = extended_attributes(to);
  if (present.contains(acl) && ::fremovexattr(descriptor, acl) != 0) cannot_write();
  for (const auto& [name, value] : extended_attributes(from)) {
    if (name != acl && present.contains(name) && present.at(name) == value) continue;
    // Other attributes, such as security labels, belong to the system, which may refuse to set
    // them. That does not fail the save.
    const bool essential = name.starts_with("user.") || name.starts_with("system.");
    if (::fsetxattr(descriptor, name.c_str(), value.data(), value.size(), 0) != 0 && essential) {
      cannot_write(join({"its attribute ", quote(name), " cannot be kept: ", last_system_error()}));
    }
  }
}

#endif

/// Gives `to` the attributes of `from`, whose status is `old`. `to` must be open as `descriptor`,
/// and accessible only to its owner. The steps are ordered so that nobody who lacks access to
/// `from` ever has access to `to`.
inline void copy_attributes([[maybe_unused]] const std::filesystem::path& from,
                            const FileStatus& old, [[maybe_unused]] const std::filesystem::path& to,
                            int descriptor) {
  FileStatus fresh{};
  if (::fstat(descriptor, &fresh) != 0) cannot_write();
  if ((fresh.st_uid != old.st_uid || fresh.st_gid != old.st_gid) &&
      ::fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    const bool group_matters = (old.st_mode & S_IRWXG) >> 3 != (old.st_mode & S_IRWXO);
    if (fresh.st_uid != old.st_uid || group_matters) {
      cannot_write(
          "it belongs to another user or group, and the file that replaces it could not; remove it "
          "first, or save under another name");
    }
  }
#ifdef __linux__
  copy_extended_attributes(from, to, descriptor);
#elif defined(__APPLE__)
  if (::copyfile(from.c_str(), to.c_str(), nullptr, COPYFILE_ACL | COPYFILE_XATTR) != 0)
    cannot_write();
#endif
  // Some file systems give all files one mode, and refuse any call to set it.
  if (fresh.st_mode != old.st_mode && ::fchmod(descriptor, old.st_mode & 07777) != 0)
    cannot_write();
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io

#endif
