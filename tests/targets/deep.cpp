// 50 Linear layers, no two of one size, within the compilers' default limits.

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

constexpr std::size_t depth = 50;
constexpr std::make_index_sequence<depth> layers;

template <std::size_t... I>
Seq<Seq<Linear<1 + I, 2 + I>, ReLU>...> widening(std::index_sequence<I...>);

using Deep = Model<decltype(widening(layers))>;

// The number `I`, then `Tensor`.
template <std::size_t I, Literal Tensor>
constexpr auto name = [] {
  std::array<char, (I < 10 ? 1 : 2) + Tensor.view().size()> text{'0' + I / 10};
  text[I < 10 ? 0 : 1] = '0' + I % 10;
  Tensor.view().copy(&text[I < 10 ? 1 : 2], Tensor.view().size());
  return Literal<text.size() + 1>{std::string_view{text.data(), text.size()}};
}();

// Each output of a layer is the mean of its inputs, plus 1. So the network adds 50.
template <std::size_t... I>
Deep adding(std::index_sequence<I...>) {
  Deep model;
  (model.set<name<I, ".0.weight">>(std::vector((1 + I) * (2 + I), 1.0F / (1 + I))), ...);
  (model.set<name<I, ".0.bias">>(std::vector(2 + I, 1.0F)), ...);
  return model;
}

}  // namespace

TEST_CASE("a network of 50 Linear layers infers and trains") {
  Deep model = adding(layers);
  STATIC_REQUIRE(Deep::outputs == 51);
  CHECK_THAT(values(model({3})), Near(Values(51, 53), 1e-3));

  constexpr std::size_t rows = 70;
  const std::vector x(rows, 3.0F), t(rows * 51, 51.0F);
  auto y = t;
  model.predict(x, y);
  CHECK_THAT(values(y), Near(Values(y.size(), 53), 1e-3));

  // The error is 2, so each of a layer's n outputs has a gradient of 4 / n.
  Trainer trainer{model, MSE{}, SGD{.lr = 0.125}};
  CHECK(trainer.step(x, t) == Approx(4).margin(1e-2));
  CHECK_THAT(values(model.get<"0.0.weight">()), Near(Values(2, 1 - 0.125 * 2 * 3), 1e-3));
  CHECK_THAT(values(model.get<"18.0.bias">()), Near(Values(20, 1 - 0.125 * 4 / 20), 1e-4));
  CHECK_THAT(values(model.get<"49.0.bias">()), Near(Values(51, 1 - 0.125 * 4 / 51), 1e-4));
}
