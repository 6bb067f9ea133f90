#!/usr/bin/env bash
# usage: symbols.sh OBJECT. Fails if its code could lock or call the system, on any path: by an
# instruction of its own, or through any function outside it but these.
set -euo pipefail

harmless='mem(cpy|move|set)|(sqrt|pow|fma)f?|__stack_chk_fail|_GLOBAL_OFFSET_TABLE_'
on_error='(__)?(vsnprintf|fprintf)(_chk)?|stderr|abort|__cxa_pure_virtual|std::__throw_.*'
for_a_larger_batch='operator (new|delete)\(.*' # memory_test.cpp counts the calls

# So that an empty listing cannot pass.
nm --demangle --defined-only "$1" | grep -c 'learn('

if nm --demangle --undefined-only --format=just-symbols "$1" |
  grep -vxE "$harmless|$on_error|$for_a_larger_batch"; then exit 1; fi
if objdump --disassemble --no-show-raw-insn "$1" |
  grep -E ':\s+(lock|syscall|sysenter|int|xchg\s.*\(.*|svc|ld(a?x|add).*|cas.*)(\s|$)'; then exit 1; fi
