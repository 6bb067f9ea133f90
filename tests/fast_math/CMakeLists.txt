# Only the code under test is built with -ffast-math. The checks on its results are not.
add_library(fast_math_subject OBJECT subject.cpp)
target_compile_options(fast_math_subject PRIVATE -O2 -ffast-math)
target_link_libraries(fast_math_subject PRIVATE typenet::typenet typenet_warnings)

typenet_add_test(fast_math fast_math_test.cpp)
target_link_libraries(fast_math_test PRIVATE fast_math_subject)
