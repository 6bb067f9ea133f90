// A network whose rows are not independent, and data for it.
#pragma once

#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

#include "values.hpp"

using Coupled = typenet::Seq<typenet::Linear<5, 96>, typenet::BatchNorm<96>, typenet::Tanh,
                             typenet::Dropout<0.25>, typenet::Linear<96, 3>>;
using CoupledModel = typenet::Model<Coupled, double>;

inline constexpr std::size_t batch_rows = 1001;
inline const std::vector<double> inputs = wave<double>(batch_rows * 5);
inline const std::vector<double> targets = wave<double>(batch_rows * 3, 1);

inline Values state(const CoupledModel& model) { return values(model.packed()); }
