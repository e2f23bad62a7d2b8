#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/case/formula.h"
#include "common/plan/forcing.h"
#include "common/plan/output_plan.h"
#include "common/plan/ports.h"
#include "common/plan/scalars.h"

namespace cumulo {

// What only the grid and the files can tell about a case. The defaults describe a domain with no
// bodies.
struct GeometryHints {
  std::function<bool(const Int3& cell)> is_fluid = [](const Int3& /*cell*/) { return true; };
  // The fastest point on any body's surface, in m/s.
  double surface_speed = 0;
  // The bodies' wetted area, in m^2, and the fluid's share of the domain.
  double surface_area = 0;
  double porosity = 1;
  // Along each axis, the smallest share of a cross-section that is fluid.
  Vec3 narrowest = {1, 1, 1};
  // The fastest point in the flow that `initial.from` names, in m/s.
  double start_speed = 0;
  // By scalar, from every cell and link. Without them the formulas are only sampled.
  std::vector<ScalarInput> scalars;
  // The faces and openings that fluid touches.
  std::optional<std::vector<Port>> ports;
  FinerCells finer_cells;
};

// What sets the fluid in motion, in SI units.
struct Drivers {
  // The fastest speed that the case states, on a face or at the start.
  double given_speed = 0;
  // The inlets' mean speed, before any modulation, and the most that they bring each second.
  std::optional<double> inlet_speed;
  double peak_inflow = 0;
  // That inflow's mean speed in the outlets.
  double outlet_speed = 0;
  // The longest way from one open boundary to another, and how quickly any of them is modulated,
  // in radians a second.
  double path = 0;
  double pulse_rate = 0;
  // The outlets' mean pressure, which Windkessels raise, or, with no outlet, the mean at the start.
  double base_pressure = 0;
  double lowest_outlet_pressure = 0;
  // The spread of the outlets' pressures, and of those at the start with them.
  double outlet_pressure_range = 0;
  double pressure_range = 0;
  // The boundaries that set a pressure, and the far fields.
  int outlets = 0;
  int far_fields = 0;
  InnerDrivers inner;
  std::vector<ScalarSize> scalars;

  // Whether any boundary holds the pressure. If none does, its mean counts as 0.
  bool open() const { return outlets + far_fields > 0; }
};

// Samples a checked case's formulas. It refuses faces that no flow could satisfy.
absl::StatusOr<Drivers> FindDrivers(const v1::Case& spec, const Lattice& lattice,
                                    const GeometryHints& hints);

// The area of a face that is normal to an axis.
double FaceArea(const Lattice& lattice, int axis);

// A CaseError for a formula that is not finite at a point.
absl::Status NotFinite(const std::string& field, const Vec3& point, int dimensions);

// Such as "(0.5, 1)".
std::string PointText(const Vec3& point, int dimensions);

// Whether `initial.pressure` is a number or a formula.
bool GivesPressure(const v1::Case& spec);
// Zero unless the case gives it.
absl::StatusOr<Formula> InitialPressure(const v1::Case& spec);

}  // namespace cumulo
