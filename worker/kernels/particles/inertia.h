#pragma once

#include <cmath>

#include "worker/kernels/forcing/push.h"
#include "worker/kernels/particles/particle.h"

// A small sphere with the velocity v, in fluid with the velocity u:
//
//   dv/dt = (u - v) rate + (1 - b) gravity + b du/dt,   b = 3 fluid / (fluid + 2 particle density)
//
// The terms in b are the buoyancy, the pressure gradient and the added mass. du/dt is taken along
// the particle's own path.

namespace cumulo {

// What a particle does in some time.
struct Flight {
  // Over that time, and at its end.
  Vector<float> mean_velocity, velocity;
};

struct Inertia {
  // Stokes' rate; 0 for a tracer.
  float stokes_rate;
  // The Reynolds number at a speed of 1 through the fluid; 0 for Stokes' drag.
  float reynolds;
  // b, above.
  float lightness;
  Vector<float> gravity;

  constexpr bool is_tracer() const { return stokes_rate == 0; }

  // Schiller and Naumann (1933), and Newton's drag coefficient where that is larger.
  CUMULO_INLINE float RateAt(float slip) const {
    const float number = reynolds * slip;
    return stokes_rate * AtLeast(1 + 0.15F * std::pow(number, 0.687F), 0.44F / 24 * number);
  }

  // Gravity, and the forces of a frame that turns, at an arm from its axis.
  CUMULO_INLINE Vector<float> Pull(const Vector<float>& spin, const Vector<float>& arm,
                                   const Vector<float>& velocity, const Vector<float>& flow) const {
    return Plus(Scaled(1 - lightness, Minus(gravity, Cross(spin, Cross(spin, arm)))), -2.F,
                Cross(spin, Plus(velocity, -lightness, flow)));
  }

  // Exact while the rate and the pull hold, and the fluid's velocity changes evenly by `change`.
  // So it is stable however short the particle's response time is.
  CUMULO_INLINE Flight Fly(const Particle& from, const Vector<float>& change, float rate,
                           const Vector<float>& pull, float time) const {
    const float x = rate * time;
    const Vector<float> phi = PhiOf(x);
    const Vector<float> push =
        Plus(Plus(Scaled(time, pull), lightness, change), x, Minus(from.flow, from.velocity));
    return {Plus(Plus(from.velocity, phi[1], push), x * phi[2], change),
            Plus(Plus(from.velocity, phi[0], push), x * phi[1], change)};
  }

 private:
  // (1 - exp(-x)) / x, (1 - the first) / x and (1/2 - the second) / x.
  static CUMULO_INLINE Vector<float> PhiOf(float x) {
    if (x > 0.5F) {
      const float first = (1 - std::exp(-x)) / x;
      const float second = (1 - first) / x;
      return {first, second, (0.5F - second) / x};
    }
    const float third = (1 - x / 4 * (1 - x / 5 * (1 - x / 6 * (1 - x / 7 * (1 - x / 8))))) / 6;
    const float second = 0.5F - x * third;
    return {1 - x * second, second, third};
  }
};

}  // namespace cumulo
