// What refusals.cpp is asked to do under -ffast-math. Each function returns the message of the
// `Error` that it met, or nothing.
#pragma once

#include <string>

namespace fast {

/// Loads a safetensors file into a `Linear<21, 1>`, of `float` or of `BFloat16`.
std::string load(const std::string& bytes);
std::string load_halved(const std::string& bytes);

/// Save a `Linear<21, 1>` whose last weight is `weight`.
std::string save_safetensors(float weight, const std::string& path);
std::string save_header(float weight, const std::string& path);

/// Fits a `Linear<1, 1>` to one row.
std::string fit(float x, double lr, double max_grad_norm);

/// Calibrates a `Standardize<1>` on 0 and x.
std::string calibrate(float x);

}  // namespace fast
