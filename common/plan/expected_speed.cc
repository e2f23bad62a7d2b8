#include "common/plan/expected_speed.h"

#include <cmath>
#include <limits>

namespace cumulo {
namespace {

// The centre speed of a turbulent channel over its friction velocity, at the highest Reynolds
// numbers.
constexpr double kTurbulentSpeedRatio = 30;

// The fluid's volume over its wetted area: half the gap of a plane channel. Infinite with no walls.
double HalfGap(const v1::Case& spec, const Lattice& lattice, const GeometryHints& hints) {
  double area = hints.surface_area;
  for (int face = 0; face < kFaces; ++face) {
    if (FaceOf(spec, face).has_wall()) area += FaceArea(lattice, face / 2);
  }
  if (area == 0) return std::numeric_limits<double>::infinity();
  const Vec3 lengths = lattice.domain.max - lattice.domain.min;
  const double volume = hints.porosity * FaceArea(lattice, 0) * lengths.x;
  return std::min(volume / area, std::max({lengths.x, lengths.y, lengths.z}));
}

bool HasOutlet(const v1::Case& spec, int axis) {
  return FaceOf(spec, 2 * axis).has_outlet() || FaceOf(spec, 2 * axis + 1).has_outlet();
}

// The speed that a steady push reaches: in the time given, or against laminar or turbulent drag.
double DrivenSpeed(double acceleration, double seconds, double half_gap, double viscosity) {
  if (acceleration == 0) return 0;
  return std::min({acceleration * seconds, acceleration * half_gap * half_gap / viscosity,
                   kTurbulentSpeedRatio * std::sqrt(acceleration * half_gap)});
}

}  // namespace

double ExpectedSpeed(const v1::Case& spec, const Lattice& lattice, const Drivers& drivers,
                     const GeometryHints& hints) {
  const Vec3 lengths = lattice.domain.max - lattice.domain.min;
  const Vec3 acceleration = Vec3::From(spec.acceleration());
  const double density = spec.fluid().density();
  const double viscosity = KinematicViscosity(spec.fluid());
  const double half_gap = HalfGap(spec, lattice, hints);

  double speed = std::max(drivers.given_speed, hints.surface_speed);
  double head = drivers.pressure_range / density;
  Vec3 push;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double force = std::abs(acceleration[axis]);
    if (lattice.periodic[axis] || (HasOutlet(spec, axis) && drivers.outlets > 1))
      push[axis] = force;
    if (!lattice.periodic[axis]) head += force * lengths[axis];
    if (!HasOutlet(spec, axis)) continue;
    push[axis] += drivers.outlet_pressure_range / (density * lengths[axis]);

    // The inflow must get through the narrowest section, and against laminar friction.
    const double mean = std::abs(drivers.inflow) / (drivers.outlets * FaceArea(lattice, axis));
    if (hints.narrowest[axis] > 0) speed = std::max(speed, mean / hints.narrowest[axis]);
    head += 3 * viscosity * mean / hints.porosity * lengths[axis] / (half_gap * half_gap);
  }
  const double driven = DrivenSpeed(Norm(push), spec.time().end(), half_gap, viscosity);
  // With no wall to hold it back, the push adds to the speed at the start.
  speed = std::isinf(half_gap) ? speed + driven : std::max(speed, driven);
  return std::max(speed, std::sqrt(head));
}

double KinematicViscosity(const v1::Fluid& fluid) {
  return fluid.has_kinematic_viscosity() ? fluid.kinematic_viscosity()
                                         : fluid.dynamic_viscosity() / fluid.density();
}

}  // namespace cumulo
