// Minimax polynomials, highest power first. Written by tests/simd/fit_polynomials.py.
#pragma once

#include <array>
#include <concepts>

namespace typenet::polynomials {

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

// log((1 + s) / (1 - s)) = 2s + s^3 P(s^2) for |s| <= 0.1716
template <std::floating_point T>
inline constexpr auto log = choose<T>(
    std::array{0.298712754f, 0.399775631f, 0.666667762f},
    std::array{0.14795855014801135, 0.1531406405226493, 0.18183563632187907, 0.22222198589920972,
               0.2857142874218948, 0.39999999999415736, 0.6666666666666734});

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

// erf(x) = x + x P(x^2) for |x| <= 1
template <std::floating_point T>
inline constexpr auto erf =
    choose<T>(std::array{-0.000563242572f, 0.00491782866f, -0.0267115899f, 0.112801923f,
                         -0.376123284f, 0.128379124f},
              std::array{-7.779975477081975e-10, 1.3711271587572318e-08, -1.620638643865918e-07,
                         1.644714190456836e-06, -1.4924713223576747e-05, 0.00012055293630410401,
                         -0.000854832593134676, 0.0052239776061678775, -0.026866170643118765,
                         0.11283791670944245, -0.3761263890318352, 0.12837916709551256});

// 1 - erf(x) = exp(-x^2) P(x - 1) for 1 <= x <= 6, to the precision of erf
template <std::floating_point T>
inline constexpr auto erfc =
    choose<T>(std::array{-0.000388915881f, 0.00328304859f, -0.0131340985f, 0.0356087702f,
                         -0.0786351122f, 0.154286464f, -0.273207561f, 0.42758354f},
              std::array{-6.272518804083175e-12,  1.9539043745428242e-10,  -2.8602736626984057e-09,
                         2.637491423686506e-08,   -1.7389294214108372e-07, 8.864266915454249e-07,
                         -3.7084628129258103e-06, 1.3397699066272408e-05,  -4.3638100217265765e-05,
                         0.00013235229930985454,  -0.000381072403735579,   0.0010498178546029873,
                         -0.002768892734849884,   0.0069700949797101616,   -0.01666186001962342,
                         0.037572295076369486,    -0.0792269688553072,     0.15437156136852465,
                         -0.2732120147838463,     0.4275835761558069});

}  // namespace typenet::polynomials
