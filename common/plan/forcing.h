#pragma once

#include <array>

#include "common/case/formula.h"
#include "common/plan/lattice.h"

namespace cumulo {

absl::StatusOr<VectorFormula> AccelerationOf(const v1::Case& spec);
// The case's acceleration if it is the same everywhere, and else zero. In m/s^2.
Vec3 UniformAcceleration(const v1::Case& spec);
bool AccelerationVaries(const v1::Case& spec);
// Whether a force that the sweep does not know acts all over the fluid.
bool HasForceField(const v1::Case& spec);

// The deceleration in a porous medium at a speed u, by principal direction: (linear + quadratic u)
// u.
struct Resistance {
  Resistance(const v1::Porous& porous, const v1::Fluid& fluid);

  // In 1/s and 1/m.
  Vec3 linear, quadratic;
};

// The fluid's mean area across a flow control's axis, in m^2, and the mean velocity that the
// control holds along it, in m/s.
double MeanSection(const v1::FlowControl& control, const Lattice& lattice, double porosity);
double HeldVelocity(const v1::FlowControl& control, const Lattice& lattice, double porosity);

// A porous layer that all flow along an axis must cross. At a speed u it takes a pressure of the
// density times (linear + quadratic u) u.
struct Barrier {
  double linear = 0, quadratic = 0;
  // In m.
  double thickness = 0;

  double Head(double speed) const { return (linear + quadratic * speed) * speed; }
};

// What moves the fluid from within, or holds it back, in SI units.
struct InnerDrivers {
  // The acceleration's mean over the fluid, and the furthest that it strays from that.
  Vec3 acceleration;
  double stray_acceleration = 0;
  // The actuator discs' thrusts, without their signs, over the fluid's mass.
  Vec3 thrust;
  // The fastest that a zone or the flow control makes the fluid go.
  double speed = 0;
  // Along each axis, whether any of those drives a flow.
  std::array<bool, 3> drives = {};
  std::array<Barrier, 3> barriers;
  // The fastest that the rotating frame sweeps through the fluid at rest.
  double frame_speed = 0;

  bool any() const { return acceleration != Vec3{} || stray_acceleration > 0 || speed > 0; }
};

struct GeometryHints;

// Samples a case whose defaults are filled in.
absl::StatusOr<InnerDrivers> FindInnerDrivers(const v1::Case& spec, const Lattice& lattice,
                                              const GeometryHints& hints);

// About what the tables of the force field and the zones take on a device.
double ForcingBytes(const v1::Case& spec, const Lattice& lattice, int64_t fluid_cells);

}  // namespace cumulo
