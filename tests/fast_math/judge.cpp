// The tests of subjects.cpp, as one file.
#define WITHOUT_WIDE

#include "fast_math/fast_math_test.cpp"
#include "fast_math/refusals_test.cpp"
#include "targets/agreement.cpp"
