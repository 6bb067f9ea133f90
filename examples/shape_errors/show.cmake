# Compiles SOURCE, and prints its mistake and the compiler's message. Fails unless that is one error
# of at most 15 lines which matches each of the file's `// expect:` patterns.
cmake_minimum_required(VERSION 3.25)

string(REPLACE "|" ";" includes "${INCLUDES}")
list(TRANSFORM includes PREPEND -I)
cmake_path(GET SOURCE FILENAME name)
cmake_path(GET SOURCE PARENT_PATH folder)
set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${includes} ${name}
                WORKING_DIRECTORY ${folder} ERROR_VARIABLE output)

file(READ ${SOURCE} code)
string(REGEX MATCH "^[^\n]*" title "${code}")
string(REGEX REPLACE ".*\n(auto [^\n]*\n.*)#ifndef MENDED\n(.*)#else\n.*#endif\n" "\\1\\2"
       mistake "${code}")
message("======== ${name}\n${title}\n${mistake}\n${output}")

string(REGEX MATCHALL "error: " errors "${output}")
string(REGEX MATCHALL "\n" lines "${output}")
list(LENGTH errors errors)
list(LENGTH lines lines)
if(NOT errors EQUAL 1 OR lines GREATER 15)
  message(FATAL_ERROR "Expected one error of at most 15 lines, not ${errors} of ${lines} lines.")
endif()

# Only the compiler's own words count, not the source lines that it quotes.
string(REGEX REPLACE "\n *[0-9]* \\|[^\n]*" "" words "${output}")
file(STRINGS ${SOURCE} patterns REGEX "^// expect: ")
list(TRANSFORM patterns REPLACE "^// expect: " "")
foreach(pattern IN LISTS patterns)
  if(NOT words MATCHES "${pattern}")
    message(FATAL_ERROR "Expected the message to match: ${pattern}")
  endif()
endforeach()
