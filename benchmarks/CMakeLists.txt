# `./dev bench` configures this once for each compiler and set of flags, and builds what it needs.
find_package(benchmark REQUIRED)

add_subdirectory(breadth)
add_subdirectory(contest)
add_subdirectory(footprint)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tables/CMakeLists.txt)
  add_subdirectory(tables EXCLUDE_FROM_ALL)
endif()
