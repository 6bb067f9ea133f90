add_subdirectory(control_loop EXCLUDE_FROM_ALL) # slow to build; ./dev portable runs it
add_subdirectory(fashion_mnist)
add_subdirectory(shape_errors)
if(TYPENET_WITH_MPI)
  add_subdirectory(mpi)
endif()

# Each NN_name.cpp is a program, and a test that passes when it exits with 0.
file(GLOB lessons CONFIGURE_DEPENDS [0-9][0-9]_*.cpp)
foreach(source IN LISTS lessons)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE typenet::typenet typenet_warnings)
  add_test(NAME "example: ${name}" COMMAND ${name})
endforeach()
