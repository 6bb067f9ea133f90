// What files need of the operating system beyond the standard library.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#ifndef _WIN32
#include <sys/mman.h>
#endif

#include <typenet/io/file/message.hpp>

namespace typenet::inline TYPENET_TARGET::detail::io {

inline std::string last_system_error() { return std::generic_category().message(errno); }

[[noreturn]] inline void cannot_write(std::string_view reason = last_system_error()) {
  refuse({"cannot be written: ", reason});
}

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

using OwnedStream = std::unique_ptr<std::FILE, CloseStream>;

/// Asks the system to back newly allocated memory with huge pages. With small pages, the page
/// faults take longer than filling the memory does.
inline void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, memory, bytes) != nullptr)
    madvise(memory, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace typenet::inline TYPENET_TARGET::detail::io
