// The plainest layout only, with one network for both training and many rows.

#include <memory>

#include "../contest/modules/eigen_net.hpp"
#include "suite.hpp"

using namespace bench;
using namespace bench::eigen;

float train_and_run(const Problem& problem, float* y) {
  return for_each_net([&]<Shape S> {
    const auto network = std::make_unique<Network<S, Layout{batch}, Packed>>(problem);
    const float loss = network->step(problem.inputs, problem.targets);
    network->predict(problem.inputs, y);
    std::make_unique<Network<S, Layout{1}, Packed>>(problem)->predict(problem.inputs, y);
    return loss;
  });
}
