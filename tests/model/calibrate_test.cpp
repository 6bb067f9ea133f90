#include <array>

#include <typenet/typenet.hpp>

#include "catch.hpp"

using namespace typenet;

// The model lies in read-only memory, where copying the weights back would fault.
TEST_CASE("the calibration before a fit leaves a model alone if all its scaling is set") {
  using Scaling = StaticModel<Standardize<1>>;
  static constexpr Scaling model = [] {
    Scaling set;
    set.set<"mean">({5});
    return set;
  }();
  const std::array inputs{1.0F, 3.0F};
  float* volatile const weights = const_cast<float*>(model.packed().data());
  detail::calibrate<Scaling::Graph, float>(weights, rows<1>(inputs.data(), 2), {},
                                           detail::Refit::unset);
  CHECK(weights[0] == 5);
}
