#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

TEST_CASE("BFloat16 rounds matrices to nearest even, and keeps vectors whole") {
  // Between 1 and 2 its numbers are 2^-7 apart.
  Model<Seq<Linear<3, 2>>, double> exact;
  exact.set<"0.weight">({1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x1p-8 + 0x1p-40, -1 - 0x3p-8 + 0x1p-40, 0.5,
                         std::numeric_limits<double>::quiet_NaN()});
  exact.set<"0.bias">({1 + 0x1p-20, 0});

  const Model<Seq<Linear<3, 2>>, BFloat16> model{exact};
  const auto weight = model.get<"0.weight">();
  CHECK(weight[0] == 1);
  CHECK(weight[1] == 1 + 0x1p-6F);
  CHECK(weight[2] == 1 + 0x1p-7F);
  CHECK(weight[3] == -1 - 0x1p-7F);
  CHECK(weight[4] == 0.5F);
  CHECK(std::isnan(weight[5]));
  CHECK(model.get<"0.bias">()[0] == 1 + 0x1p-20F);
}

TEST_CASE("a BFloat16 model computes what a float model of its rounded weights does") {
  // Odd depths, both orientations, several panels, and tensors after a halved one.
  using Net = Seq<Linear<7, 131>, Tanh, SwiGLU<131, 19, 5>, Standardize<5>, Linear<5, 3>>;
  Model<Net, BFloat16> half{Seed{3}};
  std::vector<float> inputs(std::size_t{45} * 7);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = std::sin(static_cast<float>(i * i));
  }
  half.calibrate(inputs);
  const Model<Net> whole{half};

  std::vector<float> got(std::size_t{45} * 3);
  std::vector<float> expected(got.size());
  half.predict(inputs, got);
  whole.predict(inputs, expected);
  for (std::size_t i = 0; i < got.size(); ++i) {
    CHECK(got[i] == Approx(expected[i]).margin(1e-5));
  }
  const auto row = std::span{inputs}.first<7>();
  CHECK(half(row)[2] == Approx(expected[2]).margin(1e-5));
  CHECK(half.jacobian(row)[1][6] == Approx(whole.jacobian(row)[1][6]).margin(1e-5));
}

TEST_CASE("a BFloat16 model takes half the room, moves by lerp and works in constant expressions") {
  using Wide = Seq<Linear<256, 256, NoBias>>;
  STATIC_REQUIRE(2 * Model<Wide, BFloat16>::Graph::extent == Model<Wide>::Graph::extent);

  using Small = StaticModel<Seq<Linear<2, 1, NoBias>>, BFloat16>;
  constexpr Small fixed = [] {
    Small model;
    model.set<"0.weight">({2, -3});
    return model;
  }();
  STATIC_REQUIRE(fixed({1, 1})[0] == -1);

  Small moving;
  moving.initialize(init::Zeros{});
  moving.lerp(fixed, 0.25);
  CHECK(moving({1, 2})[0] == -1);
}

TEST_CASE("A weight that would round to infinity is an error, in a conversion and in set") {
  using One = Linear<2, 1>;
  Model<One> single;
  single.set<"weight">({1, -3.4e38F});
  CHECK_THAT(error_of([&] { return Model<One, BFloat16>{single}; }),
             contains("\"weight\"") && contains("BFloat16"));
  single.set<"weight">({1, -0x1.fefffep127F});
  Model<One, BFloat16> half{single};
  CHECK_THROWS_AS(half.set<"weight">({2, 0x1.ffp127F}), Error);
  CHECK(values(half.get<"weight">()) == Values{1, -0x1.fep127});

  Model<One, double> wide;
  wide.set<"bias">({1e39});
  CHECK_THAT(error_of([&] { return Model<One>{wide}; }), contains("\"bias\"") && contains("float"));
  CHECK_THROWS_AS((Model<One, BFloat16>{wide}), Error);
  CHECK_THROWS_AS(single.set<"bias">(Values{1e39}), Error);
}
