#pragma once

#include <cstdint>

#include "worker/kernels/number.h"

namespace cumulo {

// How a wall's friction follows from the flow beside it, in lattice units.
struct WallLaw {
  enum Kind : int32_t { kResolved, kSlipLength, kAuto, kLogLaw };

  static constexpr float kKarman = 0.41F;

  // Speed times distance over viscosity, where the viscous layer ends (y+ = 11) and where kAuto has
  // gone over to the log law (y+ = 15).
  static constexpr float kViscousReynolds = 121;
  static constexpr float kLogReynolds = 180;

  // The same end in a turbulent flow, as the square of the y+ that the outer cell tells.
  static constexpr float kViscousSquare = 25;

  Kind kind = kResolved;
  // Whether the grid leaves the eddies at the wall to a model.
  bool turbulent = false;
  float viscosity = 0;
  // One over the slip length; 0 for free slip.
  float grip = 0;
  float roughness = 0;
};

// A cell's speed along a wall, and its distance from it.
template <class R>
struct WallFlow {
  R speed, distance;
};

template <class R>
struct Friction {
  // The wall's stress over the cell's speed.
  R drag;
  // How far this replaces the no-slip rule, from 0 to 1.
  R share;
};

// The speed over the friction velocity: ln(y / (z0 + viscosity / (E u*))) / kappa, which is the
// smooth law with B = 5.2 and the rough one at its two ends (after Colebrook 1939).
template <class R>
CUMULO_INLINE R LogLawRatio(const R& reynolds, const R& relative_roughness) {
  constexpr float kKarman = WallLaw::kKarman;
  constexpr float kSmoothE = 8.43F;
  const R rough = AtMost(relative_roughness, R(0.3F));
  const R smooth = Inverse(R(kSmoothE) * AtLeast(reynolds, R(1)));
  R ratio(12);
  Unroll<3>([&](auto /*newton_step*/) {
    const R lengths = Fma(smooth, ratio, rough);
    const R error = Fma(R(kKarman), ratio, QuickLog(lengths));
    ratio = AtLeast(ratio - error * Inverse(Fma(smooth, Inverse(lengths), R(kKarman))), R(1));
  });
  return ratio;
}

// The first cells resolve no eddies, so their speed is far from the log law's. It is taken at an
// outer cell instead (Kawai and Larsson 2012), whose speed counts along the first one's direction.
template <class R>
CUMULO_INLINE Friction<R> FrictionOf(const WallLaw& law, const WallFlow<R>& first,
                                     const WallFlow<R>& outer) {
  const auto& [speed, distance] = first;
  const R viscosity(law.viscosity);
  if (law.kind == WallLaw::kSlipLength) {
    return {viscosity * R(law.grip) * Inverse(Fma(distance, R(law.grip), R(1))), R(1)};
  }
  // The friction fades as the first cell stops, and so never turns it back.
  constexpr float kMostGain = 4;
  const R reynolds = speed * distance * Inverse(viscosity);
  const R stream = AtMost(AtLeast(outer.speed, speed), R(kMostGain) * speed);
  const R ratio = LogLawRatio(stream * outer.distance * Inverse(viscosity),
                              R(law.roughness) * Inverse(outer.distance));
  const R viscous = viscosity * Inverse(distance);
  const R logarithmic = stream * stream * Inverse(Fma(ratio * ratio, speed, R(1e-20F)));
  // Deep in the viscous layer the log law means nothing.
  const R drag = Select(reynolds < R(10), viscous, AtLeast(logarithmic, viscous));
  if (law.kind == WallLaw::kLogLaw) return {drag, R(1)};
  if (law.kind == WallLaw::kResolved) return {viscous, R(0)};
  // An eddy viscosity slows the first cell, which would then pass for viscous far beyond that
  // layer.
  const R from_outer = R(law.turbulent ? WallLaw::kViscousReynolds / WallLaw::kViscousSquare : 0) *
                       reynolds * logarithmic * Inverse(viscous);
  const R share = (AtLeast(reynolds, from_outer) - R(WallLaw::kViscousReynolds)) *
                  R(1 / (WallLaw::kLogReynolds - WallLaw::kViscousReynolds));
  return {drag, AtMost(AtLeast(share, R(0)), R(1))};
}

// The same from the two cells' velocities over the wall. `slip` is the first one's along it.
template <class R>
CUMULO_INLINE Friction<R> FrictionOf(const WallLaw& law, const Vector<R>& slip, const R& distance,
                                     const Vector<R>& outer, const R& outer_distance) {
  const R speed = Sqrt(Dot(slip, slip));
  return FrictionOf<R>(law, WallFlow<R>{speed, distance},
                       {Dot(outer, slip) * Inverse(speed + R(1e-20F)), outer_distance});
}

}  // namespace cumulo
