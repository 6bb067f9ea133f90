// What subject.cpp computes under -ffast-math.
#pragma once

#include <array>

namespace fast {

/// tanh, sigmoid, softplus, expm1, exp, erf and sin of x, and log1p of |x|.
std::array<float, 8> functions(float x);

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

}  // namespace fast
