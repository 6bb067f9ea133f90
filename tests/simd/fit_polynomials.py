"""Prints include/typenet/simd/polynomials.hpp. Needs mpmath; pipe it through clang-format."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

mp.mp.dps = 80
Function = Callable[[mp.mpf], mp.mpf]
POINTS = 120
ROUNDS = 12


@dataclass
class Fit:
    """P(variable(x)) approximates target(x); weight(x) turns its error into the result's."""

    name: str
    meaning: str
    domain: tuple[float, float]
    variable: Function
    target: Function
    weight: Function
    float_terms: int
    double_terms: int


def minimax(fit: Fit, terms: int) -> list[float]:
    """Lawson's algorithm on Chebyshev nodes. Returns the highest power's coefficient first."""
    low, high = fit.domain
    xs = [low + (high - low) * (1 + mp.cospi((i + 0.5) / POINTS)) / 2 for i in range(POINTS)]
    a = mp.matrix([[fit.weight(x) * fit.variable(x) ** k for k in range(terms)] for x in xs])
    b = mp.matrix([fit.weight(x) * fit.target(x) for x in xs])
    emphasis = [mp.mpf(1)] * POINTS
    for _ in range(ROUNDS):
        weighted = mp.matrix([[a[i, k] * emphasis[i] for i in range(POINTS)] for k in range(terms)])
        solution = mp.lu_solve(weighted * a, weighted * b)
        errors = [abs(error) for error in a * solution - b]
        worst = max(errors)
        emphasis = [old * error / worst for old, error in zip(emphasis, errors, strict=True)]
    return [float(coefficient) for coefficient in solution][::-1]


FITS = [
    Fit(
        "expm1",
        "expm1(r) = r + r^2 P(r) for |r| <= ln(2) / 2",
        (-0.3467, 0.3467),
        lambda r: r,
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.expm1(r),
        5,
        11,
    ),
    Fit(
        "tanh",
        "tanh(r) = r + r^3 P(r^2) for |r| <= ln(2) / 4",
        (0, 0.1734),
        lambda r: r**2,
        lambda r: (mp.tanh(r) - r) / r**3,
        lambda r: r**3 / mp.tanh(r),
        2,
        6,
    ),
    Fit(
        "coth",
        "r / tanh(r / 2) = 2 + r^2 P(r^2) for |r| <= ln(2) / 2",
        (0, 0.3467),
        lambda r: r**2,
        lambda r: (r / mp.tanh(r / 2) - 2) / r**2,
        lambda r: r**3 / 2,
        2,
        5,
    ),
    Fit(
        "log",
        "log((1 + s) / (1 - s)) = 2s + s^3 P(s^2) for |s| <= 1 / 3",
        (0, 0.3334),
        lambda s: s**2,
        lambda s: 2 * (mp.atanh(s) - s) / s**3,
        lambda s: s**3 / mp.atanh(s),
        4,
        10,
    ),
    Fit(
        "sin",
        "sin(r) = r + r^3 P(r^2) for |r| <= pi / 4",
        (0, 0.786),
        lambda r: r**2,
        lambda r: (mp.sin(r) - r) / r**3,
        lambda r: r**3 / mp.sin(r),
        3,
        6,
    ),
    Fit(
        "cos",
        "cos(r) = 1 + r^2 P(r^2) for |r| <= pi / 4",
        (0, 0.786),
        lambda r: r**2,
        lambda r: (mp.cos(r) - 1) / r**2,
        lambda r: r**2 / mp.cos(r),
        4,
        7,
    ),
    Fit(
        "erf",
        "-log(1 - erf(x)) = x + x P(x) for 0 <= x <= 6, to the precision of erf",
        (0, 6),
        lambda x: x,
        lambda x: -mp.log(mp.erfc(x)) / x - 1,
        lambda x: x * mp.erfc(x) / mp.erf(x),
        9,
        24,
    ),
]

HEAD = """\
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
"""

if __name__ == "__main__":
    print(HEAD)
    for fit in FITS:
        singles = ", ".join(f"{c:.9g}f" for c in minimax(fit, fit.float_terms))
        doubles = ", ".join(repr(c) for c in minimax(fit, fit.double_terms))
        print(f"// {fit.meaning}\ntemplate <std::floating_point T>")
        print(f"inline constexpr auto {fit.name} =")
        print(f"    choose<T>(std::array{{{singles}}}, std::array{{{doubles}}});\n")
    print("}  // namespace typenet::inline TYPENET_TARGET::detail::simd::polynomials")
