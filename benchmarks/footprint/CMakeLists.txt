# Files that are compiled only to measure the compiler and its output.
set(TYPENET_BENCH_SUITE "" CACHE STRING "The nets of the files that hold a whole suite")

function(add_footprint name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_link_libraries(${name} PRIVATE typenet_warnings ${ARGN})
endfunction()

add_footprint(small_inference typenet::typenet)
add_footprint(small_training typenet::typenet)
add_footprint(deep_training typenet::typenet)

# Without a suite, as when linting, the heavy files shrink.
if(TYPENET_BENCH_SUITE)
  list(JOIN TYPENET_BENCH_SUITE "\",\"" nets)
  add_compile_definitions(NETS="${nets}" DEPTH=50)
else()
  add_compile_definitions(NETS="3-4-1_relu_sigmoid" DEPTH=2)
endif()

if(TYPENET_BENCH_SUITE)
  set(depths 50 120 250)
else()
  set(depths 2)
endif()
foreach(depth IN LISTS depths)
  add_library(depth_${depth} OBJECT EXCLUDE_FROM_ALL depth.cpp)
  target_link_libraries(depth_${depth} PRIVATE typenet::typenet typenet_warnings)
  target_compile_definitions(depth_${depth} PRIVATE LAYERS=${depth})
endforeach()

add_footprint(suite_typenet typenet::typenet)
# Eigen 5 is looked for apart, so that it can be compared under the system's xsimd too.
find_path(eigen_headers Eigen/Core HINTS ${TYPENET_BENCH_PEERS}/include PATH_SUFFIXES eigen3
          NO_CACHE)
if(eigen_headers)
  add_footprint(suite_eigen)
  target_include_directories(suite_eigen SYSTEM PRIVATE ${eigen_headers})
endif()
