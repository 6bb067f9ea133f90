// All that checks.sh builds with -ffast-math. One file compiles faster than three.
#include "fast_math/refusals.cpp"
#include "fast_math/subject.cpp"
#include "targets/networks.cpp"
