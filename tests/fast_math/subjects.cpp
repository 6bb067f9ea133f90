// All that checks.sh builds with -ffast-math. One file compiles faster than three.
#define WITHOUT_WIDE

#include "fast_math/refusals.cpp"
#include "fast_math/subject.cpp"
#include "targets/networks.cpp"
