add_executable(mpi_surrogate surrogate.cpp)
target_link_libraries(mpi_surrogate PRIVATE typenet::typenet typenet_warnings MPI::MPI_CXX)
add_test(NAME "mpi: example" COMMAND ${typenet_mpirun} $<TARGET_FILE:mpi_surrogate>)
set_tests_properties("mpi: example" PROPERTIES TIMEOUT 60)
