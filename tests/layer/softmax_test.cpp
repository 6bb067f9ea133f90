#include <cmath>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

TEST_CASE("LogSoftmax keeps its precision on logits far from zero") {
  const Model<Seq<Input<3>, LogSoftmax>> model;
  CHECK_THAT(values(model({1e6F, 1e6F, 1e6F})), Near(Values(3, -std::log(3.0)), 1e-6));
}
