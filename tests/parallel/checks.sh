# shellcheck shell=bash
# tests/packaging/run calls this check in an empty folder. The options are those of
# tests/targets/checks.sh.
: "${root:?}"

# ThreadSanitizer, on a shared model and on the library's own threads. Archer tells it of OpenMP's
# barriers, since that runtime is not instrumented.
check_races() {
  clang++-19 "${flags[@]:?}" "${catch[@]:?}" -march=native -gline-tables-only -fopenmp \
    -fsanitize=thread "$root"/tests/parallel/{shared_model,threads}_test.cpp -lCatch2WithMain -o races
  OMP_TOOL_LIBRARIES=$(clang++-19 -print-file-name=libarcher.so) \
  TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1 external_symbolizer_path=$(command -v addr2line)" \
    ./races
}
