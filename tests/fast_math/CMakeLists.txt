# Only the code under test is built with -ffast-math. The checks on its results are not.
add_library(fast_math_subject OBJECT subject.cpp)
target_compile_options(fast_math_subject PRIVATE -O2 -ffast-math)
target_link_libraries(fast_math_subject PRIVATE typenet::typenet typenet_warnings)

typenet_add_test(fast_math fast_math_test.cpp)
target_link_libraries(fast_math_test PRIVATE fast_math_subject)

# checks.sh builds these, for each compiler and instruction set. The target is for clang-tidy.
if(TARGET typenet::io)
  add_library(fast_math_matrix OBJECT EXCLUDE_FROM_ALL judge.cpp subjects.cpp)
  target_link_libraries(fast_math_matrix PRIVATE typenet_testing typenet::io)
endif()
