// Sizes that are wrong only at run time: an Error names both, and nothing has changed.

#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {
using Net = Seq<Standardize<7>, Linear<7, 3>, Rescale<3>>;
}

TEST_CASE("A model refuses ranges of the wrong size") {
  STATIC_REQUIRE(std::is_base_of_v<std::runtime_error, Error>);
  Model<Net> model;
  const auto state = [&] {
    return values(model.get<"0.mean">(), model.get<"0.std">(), model.get<"1.weight">(),
                  model.get<"2.scale">(), model.get<"2.shift">());
  };
  const Values before = state();
  std::vector<float> out(15, 9);

  CHECK_THAT(error_of([&] { return model(wave(6)); }), contains("6") && contains("7"));
  CHECK_THAT(error_of([&] { return model(wave(14)); }), contains("14") && contains("7"));
  CHECK_THAT(error_of([&] { return model.classify(wave(8)); }), contains("8") && contains("7"));
  CHECK_THAT(error_of([&] { return model.jacobian(wave(8)); }), contains("8") && contains("7"));
  CHECK_THAT(error_of([&] { model.jacobian(wave(7), out); }), contains("15") && contains("7"));
  CHECK_THAT(error_of([&] { model.jacobian(wave(7), std::span(out).first(14)); }),
             contains("14") && contains("21"));
  CHECK_THAT(error_of([&] { model.predict(wave(36), out); }), contains("36") && contains("7"));
  CHECK_THAT(error_of([&] { model.predict(wave(28), out); }), contains("4") && contains("5"));
  CHECK_THAT(error_of([&] { model.set<"1.weight">(wave(20)); }), contains("20") && contains("21"));
  CHECK_THAT(error_of([&] { model.set<"1.weight">(wave(22)); }), contains("22") && contains("21"));
  CHECK_THAT(error_of([&] { model.calibrate(wave(36)); }), contains("36") && contains("7"));
  CHECK_THAT(error_of([&] { model.calibrate(wave(28), out); }), contains("4") && contains("5"));
  CHECK_THAT(error_of([&] { model.calibrate(wave(0)); }), contains("row"));

  CHECK(state() == before);
  CHECK(out == std::vector<float>(15, 9));
}

TEST_CASE("predict refuses ranges that overlap, and takes ones that touch") {
  const Model<Net> model;
  auto memory = wave(26);
  const auto x = std::span(memory).subspan(6, 14);
  for (const std::size_t start : {1U, 6U, 19U}) {
    CHECK_THAT(error_of([&] { model.predict(x, std::span(memory).subspan(start, 6)); }),
               contains("overlap"));
  }
  CHECK(memory == wave(26));

  model.predict(x, std::span(memory).first(6));
  model.predict(x, std::span(memory).last(6));
  CHECK(values(std::span(memory).first(6)) == values(std::span(memory).last(6)));
}
