#include "common/plan/expected_speed.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "common/case/frame.h"

namespace cumulo {
namespace {

// The centre speed of a turbulent channel over its friction velocity, at the highest Reynolds
// numbers.
constexpr double kTurbulentSpeedRatio = 30;
constexpr double kMostPulsingRatio = 10;
// In cells. At the default Mach number, a frame then turns by under 0.02 radians a step.
constexpr double kLeastTurningRadius = 3;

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

// Whether anything makes the fluid flow from end to end of an axis.
bool FlowsAlong(int axis, const v1::Case& spec, const Drivers& drivers, const Vec3& push) {
  const auto is_end = [&](int face) {
    return FaceOf(spec, face).has_inlet() || FaceOf(spec, face).has_outlet();
  };
  const auto has_openings = [](const v1::Body& body) { return !body.openings().empty(); };
  return push[axis] > 0 || drivers.inner.drives[axis] || is_end(2 * axis) || is_end(2 * axis + 1) ||
         std::ranges::any_of(spec.bodies(), has_openings);
}

// The speed at which a barrier takes up a head; infinite if there is none.
double SeepingSpeed(const Barrier& barrier, double head) {
  if (barrier.Head(1) == 0) return std::numeric_limits<double>::infinity();
  if (head == 0) return 0;
  return 2 * head /
         (barrier.linear + std::sqrt(std::pow(barrier.linear, 2) + 4 * barrier.quadratic * head));
}

// The speed to which the Coriolis force limits a push, where no wall can take that force up: twice
// the geostrophic one, which the start overshoots by as much. Elsewhere it is infinite.
double TurnedSpeed(const v1::Case& spec, const Lattice& lattice, const Vec3& push) {
  const Frame frame = Frame::Of(spec);
  bool limits = frame.rate != 0 && spec.bodies().empty();
  for (int axis = 0; axis < 3; ++axis) {
    limits &=
        frame.TurnsAbout(axis) ? push[axis] == 0 : lattice.periodic[axis] && frame.axis[axis] == 0;
  }
  return limits ? Norm(push) / std::abs(frame.rate) : std::numeric_limits<double>::infinity();
}

// The pressure, over the density, that holds a flow at this speed against the Coriolis force.
double CoriolisHead(const Frame& frame, const Lattice& lattice, double speed) {
  double width = 0;
  for (int axis = 0; axis < lattice.dimensions && !frame.converts; ++axis) {
    if (lattice.periodic[axis] || frame.TurnsAbout(axis)) continue;
    width = std::max(width, lattice.domain.max[axis] - lattice.domain.min[axis]);
  }
  return 2 * std::abs(frame.rate) * speed * width;
}

}  // namespace

double ExpectedSpeed(const v1::Case& spec, const Lattice& lattice, const Drivers& drivers,
                     const GeometryHints& hints) {
  const Vec3 lengths = lattice.domain.max - lattice.domain.min;
  const double longest = std::max({lengths.x, lengths.y, lengths.z});
  const InnerDrivers& inner = drivers.inner;
  const double density = spec.fluid().density();
  const double viscosity = KinematicViscosity(spec.fluid());
  const double half_gap = HalfGap(spec, lattice, hints);

  double speed = std::max({drivers.given_speed, hints.surface_speed, drivers.outlet_speed,
                           inner.speed, NarrowsSpeed(lattice, drivers, hints, spec)});
  // Laminar friction on the inflow, and the weight of the fluid, add to the pressures given.
  const double volume = hints.porosity * FaceArea(lattice, 0) * lengths.x;
  const double mean = drivers.peak_inflow * drivers.path / volume;
  double head = drivers.pressure_range / density +
                3 * viscosity * mean * drivers.path / (half_gap * half_gap);
  Vec3 push;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double force = std::abs(inner.acceleration[axis]);
    if (lattice.periodic[axis] || drivers.outlets > 1) push[axis] = force;
    if (lattice.periodic[axis]) push[axis] += inner.thrust[axis];
    if (!lattice.periodic[axis]) head += force * lengths[axis];
  }
  const double gradient =
      drivers.path > 0 ? drivers.outlet_pressure_range / (density * drivers.path) : 0;
  double seeping = 0;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    if (!FlowsAlong(axis, spec, drivers, push)) continue;
    const double available = Norm(push) * lengths[axis] + gradient * drivers.path;
    seeping = std::max(seeping, SeepingSpeed(inner.barriers[axis], available));
  }
  const double seconds = spec.time().end();
  const double driven =
      std::min({seeping, gradient > 0 ? seeping : TurnedSpeed(spec, lattice, push),
                DrivenSpeed(Norm(push) + gradient, seconds, half_gap, viscosity)});
  // With no wall to hold it back, the push adds to the speed at the start.
  speed = std::isinf(half_gap) ? speed + driven : std::max(speed, driven);
  // An uneven push stirs the fluid, at worst as the longest wave that fits.
  speed += DrivenSpeed(inner.stray_acceleration, seconds,
                       std::min(half_gap, longest / (2 * std::numbers::pi)), viscosity);
  const Updraught draught =
      FindUpdraught(spec, lattice, drivers.scalars, volume,
                    drivers.open() && drivers.peak_inflow == 0 ? kEndless : drivers.peak_inflow,
                    [&](double lift) { return DrivenSpeed(lift, seconds, half_gap, viscosity); });
  speed = std::hypot(speed, draught.speed);
  const Frame frame = Frame::Of(spec);
  head +=
      draught.head + inner.stray_acceleration * longest / 2 + CoriolisHead(frame, lattice, speed);
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const Barrier& barrier = inner.barriers[axis];
    // Within the barrier, a push takes the place of the pressure.
    const double pushed = lattice.periodic[axis] ? barrier.thickness / lengths[axis] : 0;
    if (FlowsAlong(axis, spec, drivers, push)) {
      head = std::max(head, (1 - pushed) * barrier.Head(speed));
    }
  }
  // Sound must cross the domain well within a pulse, or the flow would not be the same along it.
  // A jump in a modulation would ask for that without end.
  const double pulsing = std::min(drivers.pulse_rate * drivers.path, kMostPulsingRatio * speed);
  return std::max({std::hypot(speed, inner.frame_speed), std::sqrt(head), pulsing,
                   kLeastTurningRadius * lattice.cell_size * std::abs(frame.rate)});
}

}  // namespace cumulo
