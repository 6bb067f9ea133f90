find_package(OpenMP REQUIRED)
typenet_add_test(threads threads_test.cpp)
target_link_libraries(threads_test PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(threads_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# checks.sh runs this one. The target is for clang-tidy.
add_executable(shared_model_test EXCLUDE_FROM_ALL shared_model_test.cpp)
target_link_libraries(shared_model_test PRIVATE typenet_testing)

if(TYPENET_WITH_MPI)
  add_executable(mpi_test mpi_test.cpp)
  target_link_libraries(mpi_test PRIVATE typenet_testing MPI::MPI_CXX)
  add_test(NAME "mpi: test" COMMAND ${typenet_mpirun} $<TARGET_FILE:mpi_test>)
  set_tests_properties("mpi: test" PROPERTIES TIMEOUT 60)
endif()
