// What files need of the operating system beyond the standard library.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline std::string last_system_error() { return std::generic_category().message(errno); }

// `create` opens a file to write. `sync` waits until the disk has what was flushed, or says false.
#ifdef _WIN32
inline std::FILE* create(const std::filesystem::path& path) { return _wfopen(path.c_str(), L"wb"); }
inline bool sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
inline std::FILE* create(const std::filesystem::path& path) {
  return std::fopen(path.c_str(), "wb");
}
inline bool sync(std::FILE* file) { return fsync(fileno(file)) == 0; }
#endif

}  // namespace typenet::inline TYPENET_TARGET::detail::io
