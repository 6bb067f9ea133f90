// Another model called `edges`, as a second library might have.
#include <namesake.hpp>

const float* weights_of_namesake() { return edges.packed().data(); }
