// What the program needs of its board. Text goes to the debugger, or to QEMU, by semihosting.
#pragma once

#include <cstdint>

/// The program. It returns whether it succeeded.
bool run();

void print(const char* text);
void print(std::int32_t number);
