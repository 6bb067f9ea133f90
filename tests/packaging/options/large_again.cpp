#include <large.hpp>

const float* weights_in_another_file() { return large.packed().data(); }
