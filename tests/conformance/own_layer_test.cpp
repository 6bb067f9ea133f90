// A layer that is written outside the library, against the documented protocol.
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <typenet/model/describe.hpp>
#include <typenet/testing/conformance.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "no_faults.hpp"

namespace {

namespace tn = typenet;

/// A leaky ReLU that learns its slopes. `Error` scales one term of its gradient.
template <std::size_t N, int Error = 1>
struct LearntLeak : tn::protocol::Layer {
  using Takes = tn::protocol::Shape<N>;
  static constexpr std::array tensors{tn::protocol::parameter("weight", N, 0.25)};

  static constexpr void forward(auto context, auto x, auto y) {
    map(
        y, [](auto a, auto slope) { return select(a > 0, a, slope * a); }, x,
        tensor<"weight">(context));
  }

  static void backward(auto context, auto x, auto dy, auto dx) {
    add_rows(
        gradient<"weight">(context), [](auto a, auto g) { return select(a > 0, 0, Error * a * g); },
        x, dy);
    map(
        dx, [](auto a, auto g, auto slope) { return select(a > 0, g, slope * g); }, x, dy,
        tensor<"weight">(context));
  }
};

/// The first half of its input times the second.
template <std::size_t N>
struct HalvesProduct : tn::protocol::Layer {
  static constexpr tn::protocol::Record<HalvesProduct> record{"HalvesProduct", {N}};
  using Takes = tn::protocol::Shape<2 * N>;
  using Gives = tn::protocol::Shape<N>;
  static constexpr std::array blocks{N, N};
  static constexpr auto times = [](auto a, auto b) { return a * b; };

  static constexpr void forward(auto /*context*/, auto x, auto y) {
    map(y, times, slice<0, N>(x), slice<N, 2 * N>(x));
  }

  static void backward(auto context, auto x, auto dy, auto dx) {
    map(kept<0>(context, x), times, dy, slice<N, 2 * N>(x));
    map(kept<1>(context, x), times, dy, slice<0, N>(x));
    concatenate(dx, kept<0>(context, x), kept<1>(context, x));
  }
};

}  // namespace

TEST_CASE("a user's layer conforms") {
  CHECK(tn::testing::conformance<LearntLeak<5>, 5>() == no_faults);
}

TEST_CASE("the suite finds a wrong gradient") {
  const std::string faults = tn::testing::check_passes<LearntLeak<5, -1>, 5>();
  CHECK(faults.starts_with("finite differences in training, 5 rows of 5: weight gradient"));
}

TEST_CASE("a user's layer trains") {
  tn::Model<tn::Seq<tn::Named<"act", LearntLeak<2>>>> model;
  tn::Trainer trainer{model, tn::MSE{}, tn::SGD{.lr = 0.5}};
  const std::vector<float> inputs{-1, -1, 2, 2};
  const std::vector<float> targets{1, -0.5F, 2, 2};
  trainer.fit(inputs, targets, {.epochs = 100});
  CHECK(model.get<"act.weight">()[0] == Approx(-1));
  CHECK(model.get<"act.weight">()[1] == Approx(0.5));
}

TEST_CASE("a user's layer slices its input, has blocks of other widths, and has a record") {
  // The second half's last pack reaches past the end of a row, which a sanitizer would notice.
  CHECK(tn::testing::conformance<HalvesProduct<24>, 48>() == no_faults);
  CHECK(tn::describe<HalvesProduct<24>>() == "user::HalvesProduct<24>");
  const tn::Model<tn::Seq<tn::Input<2, 2>, HalvesProduct<1>>> by_position;
  CHECK(by_position({2, 3, 4, 5}) == std::array<float, 2>{6, 20});
}
