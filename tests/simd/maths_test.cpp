// The maths against long double, over the whole range.
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

#include <typenet/core/random.hpp>
#include <typenet/layer/activation.hpp>

#include "catch.hpp"

namespace {

using typenet::detail::simd::Pack;
using Long = long double;

/// Numbers of every exponent, many of ordinary size, and the edges of each function.
template <class T>
const std::vector<T>& arguments() {
  static const std::vector<T> all = [] {
    using Limits = std::numeric_limits<T>;
    typenet::detail::Random random{1, 0};
    std::vector<T> values{0,
                          Limits::denorm_min(),
                          Limits::min(),
                          Limits::max(),
                          Limits::infinity(),
                          Limits::quiet_NaN()};
    for (int i = 0; i < 4000; ++i) {
      values.push_back(std::bit_cast<T>(static_cast<typename Pack<T, 1>::Bits>(random.next())));
      for (const double size : {1, 8, 110, 760}) {
        values.push_back(static_cast<T>(size * static_cast<double>(random.next()) * 0x1p-64));
      }
      values.push_back(static_cast<T>(i * std::numbers::pi_v<Long> / 2));
    }
    for (const T edge : {T{1}, std::log(Limits::max()), -std::log(Limits::min()),
                         -std::log(Limits::denorm_min())}) {
      values.insert(values.end(),
                    {std::nextafter(edge, T{0}), edge, std::nextafter(edge, Limits::max())});
    }
    for (const T value : std::vector<T>{values}) {
      values.push_back(-value);
    }
    values.resize(typenet::detail::round_up(values.size(), 16));
    return values;
  }();
  return all;
}

template <class T>
Long ulps(T got, Long exact) {
  using Limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(exact);
  if (!std::isfinite(rounded) || !std::isfinite(got)) {
    return got == rounded || (std::isnan(got) && std::isnan(rounded)) ? 0 : HUGE_VALL;
  }
  const int exponent = std::ilogb(std::max(std::abs(exact), Long{Limits::min()}));
  return std::abs(got - exact) / std::ldexp(Long{1}, exponent - Limits::digits + 1);
}

template <class P>
void check(const char* name, P (*function)(P), Long (*exact)(Long), Long limit = 4,
           Long (*error)(typename P::Scalar, Long) = ulps) {
  const auto& values = arguments<typename P::Scalar>();
  Long worst = 0;
  Long at = 0;
  for (std::size_t first = 0; first < values.size(); first += P::lanes) {
    const auto results = function(P::load(&values[first])).array();
    for (std::size_t i = 0; i < P::lanes; ++i) {
      if (const Long found = error(results[i], exact(values[first + i])); found > worst) {
        worst = found;
        at = values[first + i];
      }
    }
  }
  CAPTURE(name, at);
  CHECK(worst <= limit);
}

}  // namespace

#define PACKS Pack<float>, Pack<double>, (Pack<float, 1>), (Pack<double, 1>)

TEMPLATE_TEST_CASE("the maths is within 4 ULP", "", PACKS) {
  using P = TestType;
  check<P>("exp", [](P a) { return exp(a); }, expl);
  check<P>("expm1", [](P a) { return expm1(a); }, expm1l);
  check<P>("log", [](P a) { return log(a); }, logl);
  check<P>("log1p", [](P a) { return log1p(a); }, log1pl);
  check<P>("tanh", [](P a) { return tanh(a); }, tanhl);
  check<P>("erf", [](P a) { return erf(a); }, erfl);
  check<P>("sin", [](P a) { return sin(a); }, sinl);
  check<P>("cos", [](P a) { return cos(a); }, cosl);
  check<P>("sqrt", [](P a) { return sqrt(a); }, sqrtl);
  check<P>(
      "sigmoid", [](P a) { return sigmoid(a); }, [](Long a) { return 1 / (1 + std::exp(-a)); });
  check<P>(
      "softplus", [](P a) { return softplus(a); },
      [](Long a) { return a > 100 ? a : std::log1p(std::exp(a)); });
}

TEMPLATE_TEST_CASE("GELU is within 2e-6, absolute or relative", "", PACKS) {
  using P = TestType;
  const auto error = [](typename P::Scalar got, Long exact) {
    return std::isfinite(got) && std::isfinite(exact)
               ? std::abs(got - exact) / std::max(std::abs(exact), Long{1})
               : ulps(got, exact);
  };
  check<P>(
      "erf", typenet::GELU::value,
      [](Long a) { return a / 2 * std::erfc(-a / std::numbers::sqrt2_v<Long>); }, 2e-6L, error);
  check<P>(
      "tanh", typenet::GELUTanh::value,
      [](Long a) {
        return a / 2 *
               (1 +
                std::tanh(std::sqrt(2 / std::numbers::pi_v<Long>) * (a + 0.044715L * a * a * a)));
      },
      2e-6L, error);
}

TEST_CASE("the maths works in constant expressions") {
  using P = Pack<double, 1>;
  constexpr P a = 0.75;
  constexpr std::array<P, 9> got{exp(a), expm1(a), log(a), log1p(a), tanh(a),
                                 erf(a), sin(a),   cos(a), sqrt(a)};
  const std::array exact{expl, expm1l, logl, log1pl, tanhl, erfl, sinl, cosl, sqrtl};
  for (std::size_t i = 0; i < got.size(); ++i) {
    CHECK(ulps(got[i].value, exact[i](0.75L)) <= 4);
  }
}
