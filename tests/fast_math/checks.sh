# shellcheck shell=bash
# -O2 -ffast-math, with both compilers and on each instruction set. tests/packaging/run calls each
# check in an empty folder. The options and on_each_x86 are those of tests/targets/checks.sh.
: "${root:?}"

# judge <compiler and options>... builds judge.o, which checks the results, without -ffast-math.
judge() {
  "$@" "${flags[@]:?}" "${catch[@]:?}" -c "$root/tests/fast_math/judge.cpp"
}

# subjects <compiler> <instruction set> <option>... builds subjects.o, the code under test.
subjects() {
  "$1" "${@:3}" "${flags[@]}" "-DEXPECTED_TARGET=\"$2\"" -O2 -ffast-math \
    -c "$root/tests/fast_math/subjects.cpp"
}

# The judge comes first, so that it keeps its own copies of standard functions. Linking with the
# flag makes the whole program flush subnormal numbers, as a user's does.
fast_x86() {
  subjects "$@"
  g++ -ffast-math judge.o subjects.o -lCatch2WithMain -o fast_math
  ./fast_math
}

fast_neon() {
  subjects "$@"
  aarch64-linux-gnu-g++ -ffast-math -static judge.o subjects.o -o fast_math
  qemu-aarch64 fast_math
}

check_fast_math_gcc() {
  judge g++
  on_each_x86 fast_x86 g++
}

check_fast_math_clang() {
  judge g++
  on_each_x86 fast_x86 clang++-19
}

# The inline assembly that -ffast-math needs has its operands the other way round in this dialect.
check_fast_math_intel_syntax() {
  judge g++
  fast_x86 g++ sse2 -march=x86-64 -masm=intel
  if has avx2; then fast_x86 clang++-19 avx2 -march=x86-64-v3 -masm=intel; fi
}

check_fast_math_neon() {
  judge aarch64-linux-gnu-g++ -DCATCH_CONFIG_MAIN
  fast_neon aarch64-linux-gnu-g++ neon
  fast_neon clang++-19 neon --target=aarch64-linux-gnu
}
