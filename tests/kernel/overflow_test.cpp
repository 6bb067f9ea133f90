// A large matrix's gradient is checked as it is written, on each of the ways to write it.
#include <algorithm>
#include <cstddef>
#include <vector>

#include <typenet/typenet.hpp>

#include "values.hpp"

using namespace typenet;

// With lanes across features; across rows; across rows and past zeros; folded.
TEMPLATE_TEST_CASE("one gradient that overflows stops the update, and large ones do not", "",
                   (Linear<400, 64, NoBias>), (Linear<19, 21, NoBias>), (Linear<67, 97, NoBias>),
                   (Linear<33, 6, NoBias>)) {
  using M = Model<Seq<Named<"", TestType>>>;
  constexpr std::size_t count = 150;
  M model;
  model.initialize(init::Zeros{});
  Trainer trainer{model, SGD{.lr = 1e-37}};
  std::vector<float> x(count * M::inputs);
  std::vector<float> dy(count * M::outputs);

  const std::size_t row = GENERATE(0U, 149U);
  const std::size_t input = GENERATE(std::size_t{0}, M::inputs - 1);
  x[row * M::inputs + input] = dy[(row + 1) * M::outputs - 1] = 1e20F;
  CHECK_THROWS_AS(trainer.backward_from(x, dy), Error);
  CHECK_FALSE(trainer.update());
  CHECK(values(model.template get<"weight">()) == Values(M::parameter_count, 0));

  std::fill_n(&x[row * M::inputs], M::inputs, 1e19F);
  std::fill_n(&dy[row * M::outputs], M::outputs, 2e19F);
  trainer.backward_from(x, dy);
  trainer.update();
  CHECK_THAT(values(model.template get<"weight">()), Near(Values(M::parameter_count, -20), 1e-4));
}
