#include "common/plan/expected_speed.h"

#include <cmath>
#include <limits>

namespace cumulo {
namespace {

// The centre speed of a turbulent channel over its friction velocity, at the highest Reynolds
// numbers.
constexpr double kTurbulentSpeedRatio = 30;
constexpr double kMostPulsingRatio = 10;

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

// What the inflow needs to get through the narrowest section to a face's outlet.
double NarrowsSpeed(const Lattice& lattice, const Drivers& drivers, const GeometryHints& hints,
                    const v1::Case& spec) {
  double speed = 0;
  for (int face = 0; face < kFaces; ++face) {
    const double area = hints.narrowest[face / 2] * FaceArea(lattice, face / 2);
    if (FaceOf(spec, face).has_outlet() && area > 0) {
      speed = std::max(speed, drivers.peak_inflow / (drivers.outlets * area));
    }
  }
  return speed;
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

  double speed = std::max({drivers.given_speed, hints.surface_speed, drivers.outlet_speed,
                           NarrowsSpeed(lattice, drivers, hints, spec)});
  // Laminar friction on the inflow, and the weight of the fluid, add to the pressures given.
  const double mean =
      drivers.peak_inflow * drivers.path / (hints.porosity * FaceArea(lattice, 0) * lengths.x);
  double head = drivers.pressure_range / density +
                3 * viscosity * mean * drivers.path / (half_gap * half_gap);
  Vec3 push;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double force = std::abs(acceleration[axis]);
    if (lattice.periodic[axis] || drivers.outlets > 1) push[axis] = force;
    if (!lattice.periodic[axis]) head += force * lengths[axis];
  }
  const double gradient =
      drivers.path > 0 ? drivers.outlet_pressure_range / (density * drivers.path) : 0;
  const double driven = DrivenSpeed(Norm(push) + gradient, spec.time().end(), half_gap, viscosity);
  // With no wall to hold it back, the push adds to the speed at the start.
  speed = std::isinf(half_gap) ? speed + driven : std::max(speed, driven);
  // Sound must cross the domain well within a pulse, or the flow would not be the same along it.
  // A jump in a modulation would ask for that without end.
  const double pulsing = std::min(drivers.pulse_rate * drivers.path, kMostPulsingRatio * speed);
  return std::max({speed, std::sqrt(head), pulsing});
}

}  // namespace cumulo
