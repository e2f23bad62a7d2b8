#include "common/plan/drivers.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "common/case/velocity_profile.h"

namespace cumulo {
namespace {

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  double sum = 0;
  int count = 0;

  void Add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
    sum += value;
    ++count;
  }
  double spread() const { return count == 0 ? 0 : high - low; }
  double mean() const { return count == 0 ? 0 : sum / count; }
};

// A velocity over one face.
struct FaceFlow {
  Range speed, inward;
};

// Point `i` of `count` on [0, 1], in Gauss pairs: their plain mean is exact for cubics.
double GaussPoint(int i, int count) {
  const int pair = i / 2;
  return (2 * pair + 1 + (i % 2 == 0 ? -1 : 1) / std::sqrt(3)) / count;
}

// An opening is sampled at its middle alone.
absl::StatusOr<FaceFlow> SamplePort(const v1::Case& spec, const Lattice& lattice,
                                    const Port& port) {
  const v1::Boundary& boundary = port.boundary;
  const std::string field = KindPath(boundary, port.field) + ".velocity";
  CUMULO_ASSIGN_OR_RETURN(
      VelocityProfile velocity,
      VelocityProfile::Of(boundary, spec.parameters(), port.field, -1 * port.normal, port.area));
  Int3 counts;
  for (int along = 0; along < 3; ++along) {
    const bool varies = port.face >= 0 && along != port.face / 2 && along < lattice.dimensions &&
                        !velocity.constant();
    counts[along] = varies ? (lattice.dimensions == 2 ? 1024 : 64) : 1;
  }
  FaceFlow flow;
  for (int i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
    const Int3 index = {i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]};
    Vec3 point = port.center;
    for (int along = 0; along < 3; ++along) {
      if (counts[along] == 1) continue;
      point[along] = std::lerp(lattice.domain.min[along], lattice.domain.max[along],
                               GaussPoint(index[along], counts[along]));
    }
    const Vec3 u = velocity(point);
    if (!std::isfinite(Norm(u))) return NotFinite(field, point, lattice.dimensions);
    flow.speed.Add(Norm(u));
    flow.inward.Add(-Dot(u, port.normal));
  }
  if (boundary.has_wall() &&
      std::max(flow.inward.high, -flow.inward.low) > 1e-6 * flow.speed.high) {
    return CaseError(field, "a wall can only slide along itself; use an inlet for flow through it");
  }
  return flow;
}

// Values that are not finite are left to the solver, which knows whether they lie in a body.
absl::Status SampleStart(const v1::Case& spec, const Lattice& lattice, const GeometryHints& hints,
                         Range& speeds, Range& pressures) {
  const v1::Initial& initial = spec.initial();
  CUMULO_ASSIGN_OR_RETURN(
      VectorFormula velocity,
      VectorFormula::Parse(initial.velocity(), spec.parameters(), "initial.velocity"));
  CUMULO_ASSIGN_OR_RETURN(Formula pressure, InitialPressure(spec));
  const bool uniform = velocity.constant() && pressure.constant();
  for (int i = 0; i < (uniform ? 1 : std::min<int64_t>(16384, 2 * lattice.cells())); ++i) {
    const Int3 cell = ScatteredCell(lattice, i);
    if (!uniform && !hints.is_fluid(cell)) continue;
    const Vec3 point = lattice.Center(cell);
    if (const double speed = Norm(velocity(point)); std::isfinite(speed)) speeds.Add(speed);
    if (const double p = pressure(point); GivesPressure(spec) && std::isfinite(p)) {
      pressures.Add(p);
    }
  }
  return absl::OkStatus();
}

std::vector<Port> FacesOf(const v1::Case& spec, const Lattice& lattice) {
  std::vector<Port> ports;
  for (int face = 0; face < kFaces; ++face) {
    if (FaceOf(spec, face).kind_case() == v1::Boundary::KIND_NOT_SET) continue;
    Vec3 center = 0.5 * (lattice.domain.min + lattice.domain.max);
    center[face / 2] = (face % 2 == 0 ? lattice.domain.min : lattice.domain.max)[face / 2];
    ports.push_back({FaceOf(spec, face), absl::StrCat("boundaries.", kFaceNames[face]), center,
                     OutwardNormal(face), FaceArea(lattice, face / 2), face});
  }
  return ports;
}

// Sums over the ports.
struct Totals {
  Range speeds, pressures;
  // The pressures set, over time, and their means.
  Range outlets, outlet_means;
  double outlet_area = 0;
  double inlet_area = 0, inlet_speed = 0;
  // In m^3/s: the least and the most that the inlets bring together, their mean, and their gross.
  double least_inflow = 0, most_inflow = 0, mean_inflow = 0, gross_inflow = 0;
  // Of the Windkessels: the sums of 1 / R, and of the pressure behind each over R.
  double conductance = 0, backed_flow = 0;
};

void AddPressure(const Port& port, const Swing& swing, Totals& totals) {
  const double pressure = PressureOf(port.boundary);
  totals.outlet_area += port.area;
  if (const v1::Windkessel& vessels = port.boundary.outlet().windkessel();
      port.boundary.outlet().has_windkessel()) {
    const double resistance = vessels.proximal_resistance() + vessels.distal_resistance();
    totals.conductance += 1 / resistance;
    totals.backed_flow += pressure * swing.mean / resistance;
    return;
  }
  totals.outlet_means.Add(pressure * swing.mean);
  for (const double factor : {swing.low, swing.high}) {
    totals.outlets.Add(pressure * factor);
    totals.pressures.Add(pressure * factor);
  }
}

void AddVelocity(const v1::Case& spec, const Port& port, const FaceFlow& flow, const Swing& swing,
                 Totals& totals) {
  const v1::Inlet& inlet = port.boundary.inlet();
  // A round pipe's peak is twice its mean.
  const bool peaked = port.face < 0 && (ProfileOf(spec, port) != v1::Inlet::PROFILE_UNIFORM);
  totals.speeds.Add(flow.speed.high * swing.peak() * (peaked ? 2 : 1) *
                    (1 + inlet.turbulence().intensity()));
  if (!port.boundary.has_inlet()) return;
  const double inflow = port.area * flow.inward.mean();
  totals.inlet_area += port.area;
  totals.inlet_speed += port.area * flow.speed.mean();
  totals.least_inflow += std::min(inflow * swing.low, inflow * swing.high);
  totals.most_inflow += std::max(inflow * swing.low, inflow * swing.high);
  totals.mean_inflow += inflow * swing.mean;
  totals.gross_inflow += port.area * swing.peak() * std::max(flow.inward.high, -flow.inward.low);
}

bool IsOpen(const Port& port) { return !port.boundary.has_wall() && !port.boundary.has_slip(); }

// With one open boundary, it is the domain's longest side.
double LongestPath(const std::vector<Port>& ports, const Lattice& lattice) {
  double path = 0;
  for (const Port& from : ports) {
    for (const Port& to : ports) {
      if (IsOpen(from) && IsOpen(to)) path = std::max(path, Norm(to.center - from.center));
    }
  }
  return path > 0 ? path : lattice.cell_size * std::ranges::max(lattice.size);
}

// Inlets with no outlet must balance at all times, which their modulations must show alike.
absl::Status CheckBalance(const v1::Case& spec, const Lattice& lattice,
                          const std::vector<Port>& ports, const Totals& totals) {
  constexpr int kTimes = 101;
  std::vector<double> net(kTimes);
  for (const Port& port : ports) {
    if (!port.boundary.has_inlet()) continue;
    CUMULO_ASSIGN_OR_RETURN(const FaceFlow flow, SamplePort(spec, lattice, port));
    CUMULO_ASSIGN_OR_RETURN(Modulation modulation,
                            Modulation::Of(port.boundary, spec.parameters(), port.field));
    for (int i = 0; i < kTimes; ++i) {
      net[i] += port.area * flow.inward.mean() * modulation((i + 0.5) / kTimes * spec.time().end());
    }
  }
  const double worst = std::ranges::max(net, {}, [](double flow) { return std::abs(flow); });
  if (std::abs(worst) <= 1e-3 * totals.gross_inflow) return absl::OkStatus();
  return CaseError("boundaries",
                   absl::StrFormat("the inlets bring a net %.4g m^3/s, and it has no way out; "
                                   "make one of them an outlet, or balance them",
                                   worst));
}

}  // namespace

absl::StatusOr<Drivers> FindDrivers(const v1::Case& spec, const Lattice& lattice,
                                    const GeometryHints& hints) {
  Totals totals;
  CUMULO_RETURN_IF_ERROR(SampleStart(spec, lattice, hints, totals.speeds, totals.pressures));
  totals.speeds.Add(hints.start_speed);
  Drivers drivers;
  drivers.base_pressure = totals.pressures.mean();
  CUMULO_ASSIGN_OR_RETURN(drivers.inner, FindInnerDrivers(spec, lattice, hints));
  drivers.scalars = SizeScalars(spec, lattice, hints);

  const std::vector<Port> ports = hints.ports ? *hints.ports : FacesOf(spec, lattice);
  for (const Port& port : ports) {
    CUMULO_ASSIGN_OR_RETURN(const Swing swing, SwingOf(spec, port.boundary, port.field));
    if (IsOpen(port)) drivers.pulse_rate = std::max(drivers.pulse_rate, swing.rate);
    if (port.boundary.has_far_field()) ++drivers.far_fields;
    if (SetsPressure(port.boundary)) {
      ++drivers.outlets;
      AddPressure(port, swing, totals);
    } else {
      CUMULO_ASSIGN_OR_RETURN(const FaceFlow flow, SamplePort(spec, lattice, port));
      AddVelocity(spec, port, flow, swing, totals);
    }
  }
  // Bodies may cover a part of a face, or have openings.
  const bool all_known = hints.ports || spec.bodies().empty();
  if (all_known && !drivers.open()) {
    CUMULO_RETURN_IF_ERROR(CheckBalance(spec, lattice, ports, totals));
  }

  drivers.given_speed = totals.speeds.high;
  if (totals.inlet_speed > 0) drivers.inlet_speed = totals.inlet_speed / totals.inlet_area;
  drivers.peak_inflow = std::max(totals.most_inflow, -totals.least_inflow);
  if (totals.outlet_means.count > 0) {
    drivers.base_pressure = totals.outlet_means.mean();
    // The pressure that is set drives the flow through the Windkessels.
    drivers.peak_inflow +=
        std::abs(drivers.base_pressure * totals.conductance - totals.backed_flow);
  } else if (totals.conductance > 0) {
    drivers.base_pressure = (totals.mean_inflow + totals.backed_flow) / totals.conductance;
  } else if (drivers.far_fields > 0) {
    drivers.base_pressure = 0;
  }
  if (drivers.outlets > 0) drivers.outlet_speed = drivers.peak_inflow / totals.outlet_area;
  drivers.path = LongestPath(ports, lattice);
  drivers.lowest_outlet_pressure = totals.outlet_means.low;
  drivers.outlet_pressure_range = totals.outlet_means.count > 1 ? totals.outlets.spread() : 0;
  drivers.pressure_range = totals.pressures.spread();
  return drivers;
}

bool GivesPressure(const v1::Case& spec) {
  return spec.initial().has_pressure() && !IsSolve(spec.initial().pressure());
}

absl::StatusOr<Formula> InitialPressure(const v1::Case& spec) {
  if (!GivesPressure(spec)) return Formula();
  return Formula::Parse(spec.initial().pressure(), spec.parameters(), "initial.pressure");
}

double FaceArea(const Lattice& lattice, int axis) {
  const Vec3 lengths = lattice.domain.max - lattice.domain.min;
  return lengths[(axis + 1) % 3] * lengths[(axis + 2) % 3] * lattice.depth_factor();
}

absl::Status NotFinite(const std::string& field, const Vec3& point, int dimensions) {
  return CaseError(field,
                   absl::StrCat("the formula has no finite value at ", PointText(point, dimensions),
                                "; look for a division by zero, or a root or logarithm of a "
                                "negative number"));
}

std::string PointText(const Vec3& point, int dimensions) {
  return dimensions == 2 ? absl::StrFormat("(%.6g, %.6g)", point.x, point.y)
                         : absl::StrFormat("(%.6g, %.6g, %.6g)", point.x, point.y, point.z);
}

}  // namespace cumulo
