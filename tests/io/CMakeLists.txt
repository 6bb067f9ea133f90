if(NOT TARGET typenet::io)
  return()
endif()

# The first C++ snippet of the manual stands at file scope, and the others in one test.
set(manual ${PROJECT_SOURCE_DIR}/docs/files.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
set(part start)
while(text MATCHES "```cpp\n([^`]*)```(.*)")
  string(APPEND manual_${part} "${CMAKE_MATCH_1}")
  set(text "${CMAKE_MATCH_2}")
  set(part body)
endwhile()
foreach(part start body)
  file(CONFIGURE OUTPUT manual_${part}.inc CONTENT "${manual_${part}}" @ONLY)
endforeach()

typenet_add_test(io all_tests.cpp)
target_include_directories(io_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(io_test PRIVATE typenet::io)
target_compile_options(io_test PRIVATE -O0) # a third of the compile time

# For ./dev interop and ./dev fuzz.
foreach(program interop fuzz/onnx_fuzzer fuzz/safetensors_fuzzer)
  cmake_path(GET program FILENAME name)
  add_executable(${name} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${name} PRIVATE typenet::io typenet_warnings)
endforeach()
foreach(fuzzer onnx_fuzzer safetensors_fuzzer)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
