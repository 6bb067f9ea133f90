#pragma once

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include <typenet/simd/target.hpp>

namespace typenet {

/// What the library throws. It is one type on every target, so any file can catch it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace typenet

namespace typenet::inline TYPENET_TARGET::detail {

/// Throws `Error`. With exceptions off, prints the message and stops the program.
[[noreturn]] TYPENET_COLD inline void raise(const char* message) {
#ifdef __cpp_exceptions
  throw Error{message};
#else
  std::fprintf(stderr, "typenet: %s\n", message);
  std::abort();
#endif
}

/// Formats a message as printf does, cut to 511 characters, and passes it to `raise`.
[[noreturn]] TYPENET_COLD TYPENET_PRINTF inline void fail(const char* format, ...) {
  std::array<char, 512> message{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message.data(), message.size(), format, arguments);
  va_end(arguments);
  raise(message.data());
}

}  // namespace typenet::inline TYPENET_TARGET::detail
