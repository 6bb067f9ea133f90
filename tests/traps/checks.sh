# shellcheck shell=bash
# traps_test.cpp as users build their programs: optimised, with both compilers and on each instruction
# set. tests/packaging/run calls each check in an empty folder. The options and on_each_x86 are
# those of tests/targets/checks.sh.
: "${root:?}"

# traps <compiler> <instruction set> <option>
traps() {
  local options=(-O2 "$3")
  # Scalar code is for processors without SIMD, where the compiler cannot fill a vector either.
  if [[ $2 == scalar ]]; then options+=(-fno-tree-slp-vectorize); fi
  "$1" "${flags[@]:?}" "${catch[@]:?}" "${options[@]}" "$root/tests/traps/traps_test.cpp" \
    -lCatch2WithMain -o traps
  ./traps
}

check_traps_gcc() { on_each_x86 traps g++; }
check_traps_clang() { on_each_x86 traps clang++-19; }

check_traps_neon() {
  aarch64-linux-gnu-g++ "${flags[@]}" "${catch[@]}" -O2 -static -DCATCH_CONFIG_MAIN \
    "$root/tests/traps/traps_test.cpp" -o traps
  qemu-aarch64 traps
}
