// What files need of the operating system beyond the standard library.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline std::string last_system_error() { return std::generic_category().message(errno); }

// `create` opens a file to write. `sync` waits until the disk has what was flushed, or says false.
// EINVAL comes from a file system that cannot tell.
#ifdef _WIN32
inline std::FILE* create(const std::filesystem::path& path) { return _wfopen(path.c_str(), L"wb"); }
inline bool sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
inline std::FILE* create(const std::filesystem::path& path) {
  return std::fopen(path.c_str(), "wb");
}
inline bool sync(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }
#endif

/// A hint for fresh memory. Faulting it in by small pages costs more than filling it.
inline void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, memory, bytes) != nullptr)
    madvise(memory, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
