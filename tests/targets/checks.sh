# shellcheck shell=bash
# The checks for other processors and systems. tests/packaging/run calls each in an empty folder.
: "${root:?}"

flags=(-std=c++20 -Wall -Wextra -Wconversion -Werror "-I$root/include" "-I$root/tests")
catch=(-DTYPENET_CATCH_MAJOR=2 "-DTYPENET_TESTS_DIR=\"$root/tests\"")

# suite <instruction set> <compiler and options>... builds ./suite.
suite() {
  "${@:2}" "${flags[@]}" "${catch[@]}" "-DEXPECTED_TARGET=\"$1\"" \
    "$root"/tests/targets/{suite,agreement,networks}.cpp -o suite
}

check_neon() {
  suite neon aarch64-linux-gnu-g++ -static
  qemu-aarch64 suite
}

check_sse2() {
  suite sse2 g++
  ./suite
}

check_scalar() {
  suite scalar g++ -U__SSE2__
  ./suite
}

# Nearly all tests are built without optimisation, and users' programs are not.
check_optimised() {
  flags+=(-Wno-restrict) # At -O3, g++ 12 warns falsely about a string in Catch2's main.
  if has avx512vl; then
    suite avx512 g++ -O3 -march=x86-64-v4
  else
    suite avx2 g++ -O3 -march=x86-64-v3
  fi
  ./suite
}

# on_each_x86 <command>... runs it with two more arguments: an instruction set, and its option.
on_each_x86() {
  "$@" scalar -U__SSE2__
  "$@" sse2 -march=x86-64
  if has avx2; then "$@" avx2 -march=x86-64-v3; fi
  if has avx512vl; then "$@" avx512 -march=x86-64-v4; fi
}

has() { grep -qw "$1" /proc/cpuinfo || { echo "Skipped: this processor has no $1" && false; }; }

agree() {
  g++ "${flags[@]}" "-DEXPECTED_TARGET=\"$1\"" "$2" agreement.o "$root/tests/targets/networks.cpp" \
    -lCatch2WithMain -o agreement
  ./agreement
}

# PyTorch's results on each x86 instruction set. check_neon has them for NEON.
check_agreement() {
  g++ "${flags[@]}" "${catch[@]}" -c "$root/tests/targets/agreement.cpp"
  on_each_x86 agree
  # A part of AVX-512 is not enough for that code, and xsimd's default is then wider than typenet's.
  if has avx512f; then agree avx2_without_fma -mavx512f; fi
}

check_deep() {
  local compiler
  for compiler in g++ clang++-19; do
    "$compiler" "${flags[@]}" "${catch[@]}" -march=native "$root/tests/targets/deep.cpp" \
      -lCatch2WithMain -o deep
    ./deep
  done
}

# mixed <optimisation> <object>... links the parts in this order, and runs them.
mixed() {
  local source=$root/tests/targets/mixed
  g++ "${flags[@]}" "$1" -c "$source/part.cpp" -DPART=sse2_part -o sse2.o
  g++ "${flags[@]}" "$1" -c "$source/part.cpp" -DPART=avx2_part -o avx2.o -march=x86-64-v3
  g++ "${flags[@]}" "${@:2}" "$source/main.cpp" -o mixed
  qemu-x86_64 -cpu Opteron_G1 mixed
  qemu-x86_64 -cpu Haswell mixed both
}

# The linker keeps the first copy of a standard function that was not inlined.
check_mixed() {
  mixed -O2 avx2.o sse2.o
  mixed -O0 sse2.o avx2.o
}

# Puts the installed dependencies, without the system's other headers, in headers/include.
link_headers() {
  mkdir -p headers/include
  ln -sf /usr/include/{xsimd,boost,nlohmann,protozero} headers/include
}

# Offers them in place of those that a cross build would fetch.
cross_configure() {
  link_headers
  cmake -G Ninja -B build "$@" -DFETCHCONTENT_SOURCE_DIR_{XSIMD,HANA}="$PWD/headers"
}

check_cortex_m4() {
  cross_configure -S "$root/examples/cortex_m4" --toolchain toolchain.cmake \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
  cmake --build build -j 1
  timeout 60 qemu-system-arm -M mps2-an386 -display none -nic none -semihosting -kernel build/firmware
  arm-none-eabi-size -A build/firmware | grep -E '^\.(text|rodata|data)' | tee sizes
  awk '$1 == ".text" && $2 < 2048 { small = 1 } END { exit !small }' sizes
}

# Builds, but does not run, training, the file formats and an embedded model with dispatch.
check_mingw() {
  cross_configure -S "$root/tests/targets/mingw" -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
    -DFETCHCONTENT_SOURCE_DIR_{NLOHMANN_JSON,PROTOZERO}="$PWD/headers" \
    -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,INCLUDE}=ONLY
  cmake --build build -j 1
}
