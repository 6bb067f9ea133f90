// Minimax polynomials, highest power first. Written by tests/simd/fit_polynomials.py.
#pragma once

#include <array>
#include <concepts>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail::simd::polynomials {

template <std::floating_point T>
consteval auto choose(auto for_float, auto for_double) {
  if constexpr (std::same_as<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

// expm1(r) = r + r^2 P(r) for |r| <= ln(2) / 2
template <std::floating_point T>
inline constexpr auto expm1 =
    choose<T>(std::array{0.0013882457f, 0.00836654144f, 0.0416672013f, 0.166665435f, 0.499999981f},
              std::array{2.0875295875843557e-09, 2.5109011456767765e-08, 2.7557402842990996e-07,
                         2.755724428729561e-06, 2.4801587172196666e-05, 0.00019841269886045258,
                         0.00138888888889626, 0.008333333333321664, 0.041666666666666505,
                         0.16666666666666677, 0.5});

// tanh(r) = r + r^3 P(r^2) for |r| <= ln(2) / 4
template <std::floating_point T>
inline constexpr auto tanh =
    choose<T>(std::array{0.131103916f, -0.333312678f},
              std::array{0.003444688580487299, -0.008857296747088846, 0.02186937035813778,
                         -0.053968252777280394, 0.13333333332781058, -0.3333333333333248});

// r / tanh(r / 2) = 2 + r^2 P(r^2) for |r| <= ln(2) / 2
template <std::floating_point T>
inline constexpr auto coth =
    choose<T>(std::array{-0.00276598494f, 0.166666177f},
              std::array{4.1360397854617285e-08, -1.6533836985430896e-06, 6.613756250003516e-05,
                         -0.0027777777776696114, 0.16666666666666555});

// log((1 + s) / (1 - s)) = 2s + s^3 P(s^2) for |s| <= 1 / 3
template <std::floating_point T>
inline constexpr auto log = choose<T>(
    std::array{0.280140722f, 0.280014352f, 0.400215461f, 0.66666416f},
    std::array{0.1701315447393589, 0.0834321621542405, 0.12105327564378832, 0.13301075601056214,
               0.15386551664259154, 0.1818174433662169, 0.2222222395733711, 0.2857142854806507,
               0.4000000000015548, 0.6666666666666631});

// sin(r) = r + r^3 P(r^2) for |r| <= pi / 4
template <std::floating_point T>
inline constexpr auto sin =
    choose<T>(std::array{-0.000195148012f, 0.00833215731f, -0.166666546f},
              std::array{1.5895991907501e-10, -2.505074379266637e-08, 2.755731359699584e-06,
                         -0.00019841269829522294, 0.008333333333322038, -0.1666666666666663});

// cos(r) = 1 + r^2 P(r^2) for |r| <= pi / 4
template <std::floating_point T>
inline constexpr auto cos =
    choose<T>(std::array{2.43829449e-05f, -0.00138866751f, 0.0416666202f, -0.499999997f},
              std::array{-1.1353107505350347e-11, 2.0875578656336605e-09, -2.755731309031826e-07,
                         2.480158728399212e-05, -0.0013888888888861804, 0.04166666666666647, -0.5});

// -log(1 - erf(x)) = x + x P(x) for 0 <= x <= 6, to the precision of erf
template <std::floating_point T>
inline constexpr auto erf = choose<T>(
    std::array{-9.25960688e-06f, 0.000117669195f, -0.000632929253f, 0.00166718253f,
               -0.000160536428f, -0.0191529968f, 0.102777815f, 0.636619383f, 0.128379172f},
    std::array{-3.585704062640091e-15,  1.6121124162767484e-13,  -3.3589189168767392e-12,
               4.295207016270871e-11,   -3.7552178944706877e-10, 2.357157366338496e-09,
               -1.0757787588777261e-08, 3.45288955085987e-08,    -6.557528158122476e-08,
               -1.2063327598510897e-08, 5.712672184345204e-07,   -2.038092941630179e-06,
               3.1339871232042213e-06,  3.168753300843455e-06,   -2.9575022765395066e-05,
               6.44201222549803e-05,    2.5904643447510766e-05,  -0.0005901324736503405,
               0.0016962076792045202,   -0.0002091948552663809,  -0.01912844699297612,
               0.10277260330130993,     0.636619772367591,       0.12837916709551256});

}  // namespace typenet::inline TYPENET_TARGET::detail::simd::polynomials
