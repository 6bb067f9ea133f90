# checks.sh compiles this. The target is for clang-tidy.
if(TARGET typenet::io)
  add_library(host_program OBJECT EXCLUDE_FROM_ALL program.cpp)
  target_link_libraries(host_program PRIVATE typenet::io typenet_warnings)
endif()
