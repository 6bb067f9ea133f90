// A network whose rows are not independent, and data for it.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include <typenet/typenet.hpp>

#include "graph/branched.hpp"
#include "values.hpp"

using Coupled = typenet::Seq<typenet::Linear<5, 96>, typenet::BatchNorm<96>, typenet::Tanh,
                             typenet::Dropout<0.25>, typenet::Linear<96, 3>>;
using CoupledModel = typenet::Model<Coupled, double>;

inline constexpr std::size_t batch_rows = 1001;
inline const std::vector<double> inputs = wave<double>(batch_rows * 5);
inline const std::vector<double> targets = wave<double>(batch_rows * 3, 1);

// Its BatchNorm and Dropout see each row as several positions.
using BranchedModel = typenet::Model<branched::Net, double>;

Values state(const auto& model) { return values(model.packed()); }

// The identity, but it throws if a value is above 100.
struct Picky : typenet::protocol::Layer {
  static void forward(auto /*context*/, auto x, auto y) {
    const auto checked = [](auto a) {
      if (any(a > 100)) throw std::domain_error{"the value is too large"};
      return a;
    };
    map(y, checked, x);
  }
  static void backward(auto /*context*/, auto /*x*/, auto dy, auto dx) {
    map(dx, [](auto g) { return g; }, dy);
  }
};

// The others wait in BatchNorm's sums for the one that throws.
using PickyModel = typenet::Model<typenet::Seq<Picky, Coupled>, double>;
