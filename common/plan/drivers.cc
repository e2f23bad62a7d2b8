#include "common/plan/drivers.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "common/case/formula.h"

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
  return count == 1 ? 0.5 : (2 * pair + 1 + (i % 2 == 0 ? -1 : 1) / std::sqrt(3)) / count;
}

absl::StatusOr<FaceFlow> SampleFace(const v1::Case& spec, const Lattice& lattice, int face) {
  const v1::Boundary& boundary = FaceOf(spec, face);
  const std::string field = absl::StrCat("boundaries.", kFaceNames[face],
                                         boundary.has_inlet() ? ".inlet" : ".wall", ".velocity");
  const auto& given =
      boundary.has_inlet() ? boundary.inlet().velocity() : boundary.wall().velocity();
  CUMULO_ASSIGN_OR_RETURN(VectorFormula velocity,
                          VectorFormula::Parse(given, spec.parameters(), field));

  const int axis = face / 2;
  Int3 counts;
  for (int along = 0; along < 3; ++along) {
    const bool varies = along != axis && along < lattice.dimensions && !velocity.constant();
    counts[along] = varies ? (lattice.dimensions == 2 ? 1024 : 64) : 1;
  }
  FaceFlow flow;
  for (int i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
    const Int3 index = {i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]};
    Vec3 point;
    for (int along = 0; along < 3; ++along) {
      const double share = along == axis ? face % 2 : GaussPoint(index[along], counts[along]);
      point[along] = std::lerp(lattice.domain.min[along], lattice.domain.max[along], share);
    }
    const Vec3 u = velocity(point);
    if (!std::isfinite(Norm(u))) return NotFinite(field, point, lattice.dimensions);
    flow.speed.Add(Norm(u));
    flow.inward.Add(-Dot(u, OutwardNormal(face)));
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
  CUMULO_ASSIGN_OR_RETURN(
      Formula pressure, Formula::Parse(initial.pressure(), spec.parameters(), "initial.pressure"));
  const bool uniform = velocity.constant() && pressure.constant();
  for (int i = 0; i < (uniform ? 1 : std::min<int64_t>(16384, 2 * lattice.cells())); ++i) {
    const Int3 cell = ScatteredCell(lattice, i);
    if (!uniform && !hints.is_fluid(cell)) continue;
    const Vec3 point = lattice.Center(cell);
    if (const double speed = Norm(velocity(point)); std::isfinite(speed)) speeds.Add(speed);
    if (const double p = pressure(point); initial.has_pressure() && std::isfinite(p)) {
      pressures.Add(p);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Drivers> FindDrivers(const v1::Case& spec, const Lattice& lattice,
                                    const GeometryHints& hints) {
  Range speeds;
  Range pressures;
  CUMULO_RETURN_IF_ERROR(SampleStart(spec, lattice, hints, speeds, pressures));
  speeds.Add(hints.start_speed);
  const double mean_at_start = pressures.mean();

  Drivers drivers;
  Range outlets;
  double inlet_area = 0;
  double inlet_speed_sum = 0;
  double gross_flow = 0;
  for (int face = 0; face < kFaces; ++face) {
    const v1::Boundary& boundary = FaceOf(spec, face);
    if (boundary.has_outlet()) {
      outlets.Add(boundary.outlet().pressure());
      pressures.Add(boundary.outlet().pressure());
    }
    if (!boundary.has_inlet() && !boundary.has_wall()) continue;
    CUMULO_ASSIGN_OR_RETURN(const FaceFlow flow, SampleFace(spec, lattice, face));
    speeds.Add(flow.speed.high);
    if (!boundary.has_inlet()) continue;
    const double area = FaceArea(lattice, face / 2);
    inlet_area += area;
    inlet_speed_sum += area * flow.speed.mean();
    drivers.inflow += area * flow.inward.mean();
    gross_flow += area * std::max(flow.inward.high, -flow.inward.low);
  }
  if (outlets.count == 0 && std::abs(drivers.inflow) > 1e-3 * gross_flow) {
    return CaseError("boundaries",
                     absl::StrFormat("the inlets bring a net %.4g m^3/s, and it has no way out; "
                                     "make one face an outlet, or balance the velocities",
                                     drivers.inflow));
  }

  drivers.given_speed = std::max(speeds.high, 0.);
  if (inlet_speed_sum > 0) drivers.inlet_speed = inlet_speed_sum / inlet_area;
  drivers.outlets = outlets.count;
  drivers.base_pressure = outlets.count > 0 ? outlets.mean() : mean_at_start;
  drivers.lowest_outlet_pressure = outlets.low;
  drivers.outlet_pressure_range = outlets.spread();
  drivers.pressure_range = pressures.spread();
  return drivers;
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
