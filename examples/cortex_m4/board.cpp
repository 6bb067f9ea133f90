#include "board.hpp"

#include <array>
#include <cstdint>

extern "C" volatile std::uint32_t ram_begin[], ram_end[];

namespace {

void semihost(std::uint32_t operation, std::uintptr_t argument) {
  asm volatile("mov r0, %0; mov r1, %1; bkpt 0xab"
               :
               : "r"(operation), "r"(argument)
               : "r0", "r1", "memory");
}

void stop(bool success) { semihost(0x18, success ? 0x20026 : 0x20023); }

void fault() { stop(false); }

}  // namespace

void print(const char* text) { semihost(0x04, reinterpret_cast<std::uintptr_t>(text)); }

void print(std::int32_t number) {
  if (number < 0) print("-");
  const std::int32_t size = number < 0 ? -number : number;
  if (size >= 10) print(size / 10);
  print(std::array{static_cast<char>('0' + size % 10), '\0'}.data());
}

extern "C" void reset() {
  *reinterpret_cast<volatile std::uint32_t*>(0xe000ed88) = 0xf << 20;  // turns the FPU on
  asm volatile("dsb; isb");

  // Paints the free stack, to see afterwards how much of it was used.
  constexpr std::uint32_t paint = 0xc0ffee11;
  volatile std::uint32_t* word = nullptr;
  asm volatile("mov %0, sp" : "=r"(word));
  while (word != ram_begin) *--word = paint;

  const bool success = run();

  while (*word == paint) ++word;
  print("stack: ");
  print(4 * (ram_end - word));
  print(" bytes\n");
  stop(success);
}

[[gnu::used, gnu::section(".vectors")]] constexpr std::array vectors{reset, fault, fault};
