cmake_minimum_required(VERSION 3.25...4.0)
project(typenet VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Neural networks as C++ types")

include(GNUInstallDirs)

add_library(typenet INTERFACE)
add_library(typenet::typenet ALIAS typenet)
target_compile_features(typenet INTERFACE cxx_std_20)
target_include_directories(typenet INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Linking this in place of typenet::typenet also precompiles <typenet/typenet.hpp>.
add_library(typenet_precompiled INTERFACE)
add_library(typenet::precompiled ALIAS typenet_precompiled)
set_target_properties(typenet_precompiled PROPERTIES EXPORT_NAME precompiled)
target_link_libraries(typenet_precompiled INTERFACE typenet)
target_precompile_headers(typenet_precompiled INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:<typenet/typenet.hpp$<ANGLE-R>>")
# g++ 12 warns falsely about its own AVX-512 intrinsics, and forgets in a precompiled header the
# pragma that silences that.
target_compile_options(typenet_precompiled INTERFACE
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-Wno-init-self>")

option(TYPENET_INSTALL "Install typenet and its CMake package" ${PROJECT_IS_TOP_LEVEL})

include(cmake/dependencies.cmake)
if(TYPENET_INSTALL)
  include(cmake/install.cmake)
endif()
include(cmake/io.cmake)
include(cmake/embed.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BUILD_TESTING "Build the tests" ON)
option(TYPENET_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING})
option(TYPENET_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TYPENET_WITH_MPI "Build the test and the example that need MPI" OFF)
set(TYPENET_OPTIMISED "" CACHE STRING "Flags for the few tests that are worth optimising")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# For typenet's own programs; users inherit no flags.
add_library(typenet_warnings INTERFACE)
target_compile_options(typenet_warnings INTERFACE -Wall -Wextra -Wconversion)

if(TYPENET_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  set(typenet_mpirun ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TYPENET_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(TYPENET_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
