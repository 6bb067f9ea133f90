# shellcheck shell=bash
# tests/packaging/run calls this check in an empty folder. The options are those of
# tests/targets/checks.sh.
: "${root:?}"

# ThreadSanitizer, on a shared model and on the library's own threads. Archer tells it of OpenMP's
# barriers, since that runtime is not instrumented. The code is for SSE2, as the sanitizer does not
# see accesses of more than 16 bytes.
check_races() {
  clang++-19 "${flags[@]:?}" "${catch[@]:?}" -march=x86-64 -gline-tables-only -fopenmp \
    -fsanitize=thread "$root"/tests/parallel/{shared_model,threads}_test.cpp -lCatch2WithMain -o races
  local options="halt_on_error=1 ignore_noninstrumented_modules=1"
  options+=" external_symbolizer_path=$(command -v addr2line)"
  OMP_TOOL_LIBRARIES=$(clang++-19 -print-file-name=libarcher.so) TSAN_OPTIONS=$options ./races
}
