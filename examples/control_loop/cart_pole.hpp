// A pole that stands on a cart, which a force moves along a rail.
#pragma once

#include <array>
#include <cmath>

/// The cart's position and speed, and the pole's angle and its rate, in SI units.
using State = std::array<float, 4>;

inline constexpr float tick = 0.02f;  // seconds

inline State advance(State state, float force) {
  constexpr float gravity = 9.8f, pole_mass = 0.1f, total_mass = 1.1f, half_length = 0.5f;
  const auto [position, speed, angle, rate] = state;
  const float sine = std::sin(angle), cosine = std::cos(angle);
  const float push = (force + pole_mass * half_length * rate * rate * sine) / total_mass;
  const float spin = (gravity * sine - cosine * push) /
                     (half_length * (4.0f / 3 - pole_mass * cosine * cosine / total_mass));
  const float acceleration = push - pole_mass * half_length * spin * cosine / total_mass;
  return {position + tick * speed, speed + tick * acceleration, angle + tick * rate,
          rate + tick * spin};
}
