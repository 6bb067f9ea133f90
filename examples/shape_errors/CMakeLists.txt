# Each file holds one mistake and, under MENDED, its correction.
file(GLOB mistakes CONFIGURE_DEPENDS *.cpp)

add_library(shape_errors_mended OBJECT ${mistakes})
target_compile_definitions(shape_errors_mended PRIVATE MENDED)
target_link_libraries(shape_errors_mended PRIVATE typenet::typenet typenet_warnings)
set_target_properties(shape_errors_mended PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# `./dev errors` builds this target, which shows each mistake beside the compiler's message.
add_custom_target(shape_errors)

foreach(source IN LISTS mistakes)
  cmake_path(GET source STEM name)
  set(show ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DSOURCE=${source}
      "-DINCLUDES=$<JOIN:$<TARGET_PROPERTY:shape_errors_mended,INCLUDE_DIRECTORIES>,|>"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/show.cmake)
  add_custom_command(TARGET shape_errors POST_BUILD COMMAND ${show} VERBATIM USES_TERMINAL)
  add_test(NAME "shape error: ${name}" COMMAND ${show})
endforeach()
