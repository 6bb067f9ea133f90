find_package(Catch2 CONFIG QUIET)
if(NOT Catch2_FOUND)
  set(Catch2_VERSION 3.7.1)
  FetchContent_Declare(Catch2 SYSTEM GIT_REPOSITORY https://github.com/catchorg/Catch2.git
                       GIT_TAG v${Catch2_VERSION})
  FetchContent_MakeAvailable(Catch2)
  list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
endif()
include(Catch)
find_package(Threads REQUIRED)

# Tests include "catch.hpp", and other shared headers, by their path under tests/.
add_library(typenet_testing INTERFACE)
string(REGEX MATCH "^[0-9]+" catch_major ${Catch2_VERSION})
target_compile_definitions(typenet_testing INTERFACE
  TYPENET_CATCH_MAJOR=${catch_major} TYPENET_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(typenet_testing INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(typenet_testing INTERFACE
  typenet::typenet typenet_warnings Catch2::Catch2WithMain Threads::Threads)

# Parsing the headers is much of a test's compile time, so the tests share one precompiled copy.
file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
target_link_libraries(test_headers PRIVATE typenet_testing typenet::precompiled)
target_precompile_headers(test_headers PRIVATE catch.hpp)

# typenet_add_test(<name> <source>...) builds the program <name>_test and gives CTest its cases.
# One that adds compile options of its own must set DISABLE_PRECOMPILE_HEADERS.
function(typenet_add_test name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE typenet_testing)
  target_precompile_headers(${name}_test REUSE_FROM test_headers)
  target_compile_options(${name}_test PRIVATE
    "$<TARGET_PROPERTY:typenet::precompiled,INTERFACE_COMPILE_OPTIONS>")
  catch_discover_tests(${name}_test TEST_PREFIX "${name}: ")
endfunction()

# A folder is one program made of its *_test.cpp, unless it has a CMakeLists.txt of its own.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*_test.cpp */CMakeLists.txt)
list(TRANSFORM files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  if(${folder}/CMakeLists.txt IN_LIST files)
    add_subdirectory(${folder})
  else()
    set(sources ${files})
    list(FILTER sources INCLUDE REGEX "^${folder}/")
    typenet_add_test(${folder} ${sources})
  endif()
endforeach()

# Optimising every test would triple the build. These run the kernels as users get them.
set_source_files_properties(reference/dense_test.cpp simd/maths_test.cpp
                            PROPERTIES COMPILE_OPTIONS "${TYPENET_OPTIMISED}"
                                       SKIP_PRECOMPILE_HEADERS ON)
