// What subject.cpp computes under -ffast-math.
#pragma once

#include <array>

namespace fast {

/// tanh, sigmoid, softplus, expm1, exp, erf, sin and cos of x, and log1p, log and sqrt of |x|.
std::array<float, 11> functions(float x);
std::array<double, 11> functions(double x);

/// 1 / (1 + exp(-x)), whose divisor overflows.
float naive_sigmoid(float x);

/// LayerNorm, then Softmax.
std::array<float, 2> normalised(std::array<float, 2> row);

struct Step {
  float loss;
  float weight;
};

/// One SGD step at rate 0.25 with MSE, on y = w * x from w = `weight`.
Step step(float weight, float x, float target);

/// The same with Adam.
Step adam_step(float weight, float x, float target);

}  // namespace fast
