#include "common/plan/forcing.h"

#include <numbers>

#include "common/case/forcing_defaults.h"
#include "common/case/frame.h"
#include "common/case/scalars.h"
#include "common/case/wording.h"
#include "common/plan/drivers.h"
#include "common/plan/zone_shape.h"

namespace cumulo {
namespace {

constexpr int kFluidSamples = 16384;
constexpr int kZoneSamples = 512;
// Of the porous zones, the widest are tried as barriers.
constexpr size_t kMostBarriers = 8;

Vec3 ByDirection(const google::protobuf::RepeatedField<double>& values) {
  return values.size() == 1 ? values[0] * Vec3{1, 1, 1} : Vec3::From(values);
}

// Values that are not finite are left to the solver, which knows whether they lie in a body.
absl::Status SampleFluid(const v1::Case& spec, const Lattice& lattice, const GeometryHints& hints,
                         InnerDrivers& drivers) {
  drivers.acceleration = UniformAcceleration(spec);
  if (!HasForceField(spec)) return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(VectorFormula formula, AccelerationOf(spec));
  const Frame frame = Frame::Of(spec);
  std::vector<Vec3> values;
  Vec3 sum;
  for (int i = 0; i < kFluidSamples; ++i) {
    const Int3 cell = ScatteredCell(lattice, i);
    if (!hints.is_fluid(cell)) continue;
    const Vec3 point = lattice.Center(cell);
    drivers.frame_speed = std::max(drivers.frame_speed, Norm(frame.VelocityAt(point)));
    if (const Vec3 value = formula(point); std::isfinite(Norm(value))) {
      sum += values.emplace_back(value);
    }
  }
  if (formula.constant() || values.empty()) return absl::OkStatus();
  drivers.acceleration = sum / static_cast<double>(values.size());
  for (const Vec3& value : values) {
    drivers.stray_acceleration =
        std::max(drivers.stray_acceleration, Norm(value - drivers.acceleration));
  }
  return absl::OkStatus();
}

void AddStream(const Vec3& velocity, InnerDrivers& drivers) {
  if (!std::isfinite(Norm(velocity))) return;
  drivers.speed = std::max(drivers.speed, Norm(velocity));
  for (int axis = 0; axis < 3; ++axis) drivers.drives[axis] |= velocity[axis] != 0;
}

absl::Status AddFan(const v1::Case& spec, int index, const Lattice& lattice,
                    InnerDrivers& drivers) {
  const v1::Zone& zone = spec.zones(index);
  CUMULO_ASSIGN_OR_RETURN(VectorFormula velocity,
                          VectorFormula::Parse(zone.fan().velocity(), spec.parameters(),
                                               ItemPath("zones", index) + ".fan.velocity"));
  if (velocity.constant()) {
    AddStream(velocity({}), drivers);
    return absl::OkStatus();
  }
  const ZoneShape shape(zone, lattice);
  const CellBox box = CellsTouching(shape.bounds(), lattice);
  const Lattice part = {.size = box.size, .origin = {}, .domain = {}};
  for (int i = 0; i < kZoneSamples; ++i) {
    const Vec3 point =
        lattice.Center(box.first) + lattice.cell_size * Vec3::From(ScatteredCell(part, i));
    if (shape.Contains(point)) AddStream(velocity(point), drivers);
  }
  return absl::OkStatus();
}

void AddDisc(const v1::ActuatorDisc& disc, const Lattice& lattice, double density, double volume,
             InnerDrivers& drivers) {
  const double outer = disc.radius(), inner = disc.inner_radius();
  const double area = lattice.dimensions == 2 ? 2 * (outer - inner)
                                              : std::numbers::pi * (outer * outer - inner * inner);
  const double thrust = std::abs(disc.thrust()) / density;
  const Vec3 axis = Normalized(Vec3::From(disc.axis()));
  // The jet of a disc in still fluid.
  AddStream(std::sqrt(2 * thrust / area) * axis, drivers);
  for (int i = 0; i < 3; ++i) drivers.thrust[i] += std::abs(axis[i]) * thrust / volume;
}

struct PorousLayer {
  ZoneShape shape;
  // For flow along one axis.
  Barrier barrier;
  double middle;
  double width;
};

std::vector<PorousLayer> ListLayers(const v1::Case& spec, const Lattice& lattice, int axis) {
  std::vector<PorousLayer> layers;
  for (const v1::Zone& zone : spec.zones()) {
    if (!zone.has_porous()) continue;
    const ZoneShape shape(zone, lattice);
    const double low = std::max(shape.bounds().min[axis], lattice.domain.min[axis]);
    const double high = std::min(shape.bounds().max[axis], lattice.domain.max[axis]);
    if (low >= high) continue;
    const Resistance resistance(zone.porous(), spec.fluid());
    const std::array<Vec3, 3> directions = PrincipalAxes(zone.porous());
    Barrier barrier = {.thickness = high - low};
    for (int i = 0; i < 3; ++i) {
      const double weight = barrier.thickness * std::pow(directions[i][axis], 2);
      barrier.linear += weight * resistance.linear[i];
      barrier.quadratic += weight * resistance.quadratic[i];
    }
    const Int3 size = CellsTouching(shape.bounds(), lattice).size;
    layers.push_back(
        {shape, barrier, (low + high) / 2, 1. * size[(axis + 1) % 3] * size[(axis + 2) % 3]});
  }
  std::ranges::stable_sort(layers, std::greater(), &PorousLayer::width);
  return layers;
}

// The least that the fluid meets anywhere on a plane across an axis.
Barrier BarrierAt(double place, int axis, const std::vector<PorousLayer>& layers,
                  const Lattice& lattice, const GeometryHints& hints) {
  std::optional<Barrier> least;
  for (int i = 0; i < kZoneSamples; ++i) {
    Int3 cell = ScatteredCell(lattice, i);
    Vec3 point = lattice.Center(cell);
    point[axis] = place;
    cell[axis] =
        std::clamp<int>(std::lround(lattice.Coordinates(point)[axis]), 0, lattice.size[axis] - 1);
    if (!hints.is_fluid(cell)) continue;
    const auto layer = std::ranges::find_if(
        layers, [&](const PorousLayer& other) { return other.shape.Contains(point); });
    if (layer == layers.end()) return {};
    const Barrier& own = layer->barrier;
    const Barrier before = least.value_or(own);
    least = {std::min(before.linear, own.linear), std::min(before.quadratic, own.quadratic),
             std::min(before.thickness, own.thickness)};
  }
  return least.value_or(Barrier{});
}

// Layers in series count as the strongest of them.
Barrier FindBarrier(const v1::Case& spec, const Lattice& lattice, const GeometryHints& hints,
                    int axis) {
  const std::vector<PorousLayer> layers = ListLayers(spec, lattice, axis);
  Barrier most;
  for (size_t i = 0; i < std::min(layers.size(), kMostBarriers); ++i) {
    const Barrier own = BarrierAt(layers[i].middle, axis, layers, lattice, hints);
    most.linear = std::max(most.linear, own.linear);
    most.quadratic = std::max(most.quadratic, own.quadratic);
    if (own.Head(1) > 0 && (most.thickness == 0 || own.thickness < most.thickness)) {
      most.thickness = own.thickness;
    }
  }
  return most;
}

}  // namespace

absl::StatusOr<VectorFormula> AccelerationOf(const v1::Case& spec) {
  return VectorFormula::Parse(spec.acceleration(), spec.parameters(), "acceleration");
}

Vec3 UniformAcceleration(const v1::Case& spec) {
  absl::StatusOr<VectorFormula> formula = AccelerationOf(spec);
  return formula.ok() && formula->constant() ? (*formula)({}) : Vec3{};
}

bool AccelerationVaries(const v1::Case& spec) {
  const absl::StatusOr<VectorFormula> formula = AccelerationOf(spec);
  return formula.ok() && !formula->constant();
}

bool HasForceField(const v1::Case& spec) {
  return spec.has_flow_control() || spec.has_rotating_frame() || AccelerationVaries(spec) ||
         IsBuoyant(spec);
}

Resistance::Resistance(const v1::Porous& porous, const v1::Fluid& fluid)
    : linear(ByDirection(porous.darcy())), quadratic(0.5 * ByDirection(porous.forchheimer())) {
  const Vec3 permeability = ByDirection(porous.permeability());
  for (int i = 0; i < 3; ++i) {
    if (permeability[i] > 0) linear[i] = 1 / permeability[i];
  }
  linear = KinematicViscosity(fluid) * linear;
}

double MeanSection(const v1::FlowControl& control, const Lattice& lattice, double porosity) {
  const Vec3 axis = Vec3::From(control.axis());
  return porosity * FaceArea(lattice, axis.x != 0 ? 0 : axis.y != 0 ? 1 : 2);
}

double HeldVelocity(const v1::FlowControl& control, const Lattice& lattice, double porosity) {
  return control.bulk_velocity() + control.flow_rate() / MeanSection(control, lattice, porosity);
}

absl::StatusOr<InnerDrivers> FindInnerDrivers(const v1::Case& spec, const Lattice& lattice,
                                              const GeometryHints& hints) {
  InnerDrivers drivers;
  CUMULO_RETURN_IF_ERROR(SampleFluid(spec, lattice, hints, drivers));
  const double volume =
      hints.porosity * static_cast<double>(lattice.cells()) * lattice.cell_volume();
  for (int i = 0; i < spec.zones_size(); ++i) {
    const v1::Zone& zone = spec.zones(i);
    if (zone.has_fan()) CUMULO_RETURN_IF_ERROR(AddFan(spec, i, lattice, drivers));
    if (zone.has_actuator_disc()) {
      AddDisc(zone.actuator_disc(), lattice, spec.fluid().density(), volume, drivers);
    }
    if (zone.traffic().vehicles() > 0) {
      drivers.speed = std::max(drivers.speed, zone.traffic().speed_limit());
    }
  }
  const Vec3 held = Vec3::From(spec.flow_control().axis());
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    drivers.barriers[axis] = FindBarrier(spec, lattice, hints, axis);
    if (held[axis] == 0) continue;
    if (hints.narrowest[axis] == 0) {
      return CaseError("flow_control", "the bodies close the way along its axis; check them");
    }
    const double mean = HeldVelocity(spec.flow_control(), lattice, hints.porosity);
    AddStream(mean * hints.porosity / hints.narrowest[axis] * Vec3::Unit(axis), drivers);
    // The control makes up for any other push.
    drivers.acceleration[axis] = drivers.thrust[axis] = 0;
  }
  return drivers;
}

double ForcingBytes(const v1::Case& spec, const Lattice& lattice, int64_t fluid_cells) {
  constexpr double kFieldBytes = 4.5, kFormulaBytes = 12, kZoneBytes = 36;
  const auto fluid = static_cast<double>(fluid_cells);
  double bytes = HasForceField(spec) ? kFieldBytes * fluid : 0;
  if (AccelerationVaries(spec)) bytes += kFormulaBytes * fluid;
  v1::Case filled = spec;
  SpellOutForcing(filled);
  for (const v1::Zone& zone : filled.zones()) {
    const v1::Traffic& traffic = zone.traffic();
    const double cells =
        zone.has_traffic()
            ? LengthOf(traffic) * traffic.width() * (traffic.has_height() ? traffic.height() : 1) /
                  lattice.cell_volume()
            : static_cast<double>(
                  CellsTouching(ZoneShape(zone, lattice).bounds(), lattice).cells());
    bytes += kZoneBytes * std::min(cells, fluid);
  }
  return bytes;
}

}  // namespace cumulo
