// The networks that the training tests share.
#pragma once

#include <typenet/typenet.hpp>

#include "values.hpp"

// Everything that has state: a scaling layer, running statistics and dropout masks.
using Stateful = typenet::Seq<typenet::Standardize<3>, typenet::Linear<3, 5>, typenet::BatchNorm<5>,
                              typenet::Tanh, typenet::Dropout<0.25>, typenet::Linear<5, 2>>;

inline Values state(const typenet::Model<Stateful>& model) {
  return values(model.get<"0.mean">(), model.get<"0.std">(), model.get<"1.weight">(),
                model.get<"1.bias">(), model.get<"2.weight">(), model.get<"2.bias">(),
                model.get<"2.running_mean">(), model.get<"2.running_var">(),
                model.get<"2.num_batches_tracked">(), model.get<"5.weight">(),
                model.get<"5.bias">());
}

// y = w * x, for arithmetic by hand.
using Line = typenet::Seq<typenet::Linear<1, 1, typenet::NoBias>>;

inline typenet::Model<Line, double> line(double slope) {
  typenet::Model<Line, double> model;
  model.set<"0.weight">({slope});
  return model;
}

inline double slope(const typenet::Model<Line, double>& model) {
  return model.get<"0.weight">()[0];
}

// A line with its trainer, and the input 1.
template <int Slope>
struct TrainedLine {
  typenet::Model<Line, double> model = line(Slope);
  typenet::Trainer<decltype(model), typenet::MSE, typenet::SGD> trainer{model, typenet::MSE{},
                                                                        typenet::SGD{.lr = 0.25}};
  Values one{1};
};
