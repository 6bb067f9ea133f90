# shellcheck shell=bash
# tests/packaging/run calls this check in an empty folder. The options are those of
# tests/targets/checks.sh.
: "${root:?}"

# clang fills each unset local float with NaN. That reaches even the top of the stack, where the
# calls on the way overwrite the dirt of scratch_test.cpp.
check_unset_locals() {
  clang++-19 "${flags[@]:?}" "${catch[@]:?}" -march=native -ftrivial-auto-var-init=pattern \
    "$root/tests/train/scratch_test.cpp" -lCatch2WithMain -o unset_locals
  ./unset_locals
}
