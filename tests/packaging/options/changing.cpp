#include <cstdio>

#include <model.hpp>

int main() { std::printf("%zu to %zu\n", model.inputs, model.outputs); }
