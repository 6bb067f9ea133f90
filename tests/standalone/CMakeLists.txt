# Every header compiles alone, with no warning. At a second a header, only CI builds this target.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(REMOVE_ITEM headers typenet/mpi.hpp) # needs MPI; its test includes it first
add_library(standalone_headers OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(standalone_headers PRIVATE
  typenet::typenet $<TARGET_NAME_IF_EXISTS:typenet::io> typenet_warnings)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(standalone_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()

# With exceptions off, an Error stops the program with its message.
add_executable(no_exceptions no_exceptions.cpp)
target_compile_options(no_exceptions PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(no_exceptions PRIVATE typenet::typenet typenet_warnings)
add_test(NAME "standalone: without exceptions an error stops the program"
         COMMAND sh -c "! \"$0\" 2>message.txt && grep 15 message.txt | grep 17"
                 $<TARGET_FILE:no_exceptions>)

add_test(NAME "standalone: neighbours whose padded sizes agree do not compile"
         COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
                 -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/padded_neighbours.cpp
                 "-DINCLUDES=$<JOIN:$<TARGET_PROPERTY:no_exceptions,INCLUDE_DIRECTORIES>,|>"
                 -P ${PROJECT_SOURCE_DIR}/examples/shape_errors/show.cmake)
