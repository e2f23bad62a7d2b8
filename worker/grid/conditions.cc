#include "worker/grid/conditions.h"

#include <cmath>

#include "common/plan/scheme.h"

namespace cumulo {
namespace {

constexpr double kSandOverRoughness = 30;

WallLaw LawOf(const v1::Boundary& boundary, const Plan& plan) {
  const v1::Wall& wall = boundary.wall();
  const double cell = plan.lattice.cell_size;
  WallLaw law = {.viscosity = static_cast<float>(plan.viscosity)};
  law.turbulent = plan.solver.turbulence() != v1::Solver::TURBULENCE_NONE &&
                  NeedsEddyModel(plan.timing.expected_speed / plan.viscosity);
  law.roughness = static_cast<float>(
      (wall.roughness_length() + wall.sand_roughness() / kSandOverRoughness) / cell);
  // The flow a cell from a wall is taken to be under twice the expected speed.
  const bool outgrows_viscous_layer =
      2 * plan.timing.expected_speed / plan.viscosity > WallLaw::kViscousReynolds;
  if (boundary.has_slip() || wall.slip_length() > 0) {
    law.kind = WallLaw::kSlipLength;
    if (!boundary.has_slip())
      law.grip = static_cast<float>(std::min(cell / wall.slip_length(), 1e6));
  } else if (wall.model() == v1::Wall::MODEL_LOG_LAW || law.roughness > 0) {
    law.kind = WallLaw::kLogLaw;
  } else if (wall.model() != v1::Wall::MODEL_RESOLVED && !wall.has_slip_length() &&
             outgrows_viscous_layer) {
    law.kind = WallLaw::kAuto;
  }
  return law;
}

// The duct's section just inside an opening.
DuctFlow::Section SectionOf(const Layout& layout, const Shape& shape, const Port& port, int patch) {
  DuctFlow::Section section = {.normal = port.normal,
                               .seeds = {},
                               .cell_size = layout.coarsest().cell_size,
                               .dimensions = layout.coarsest().dimensions,
                               .first_wall = [&shape](const Vec3& from, const Vec3& to) {
                                 const std::optional<Hit> hit = shape.FirstHit(from, to);
                                 return hit ? std::optional(hit->fraction) : std::nullopt;
                               }};
  std::vector<Vec3> centers;
  layout.ForEachCutCell(
      [&](const Lattice& lattice, const CutCell& cell, std::span<const CutLink> links) {
        if (!std::ranges::contains(links, patch, &CutLink::patch)) return;
        centers.push_back(lattice.Center(cell.at));
        section.cell_size = lattice.cell_size;
      });
  for (const Vec3& center : centers) {
    const Vec3 seed =
        center - (Dot(center - port.center, port.normal) + section.cell_size / 2) * port.normal;
    if (!section.first_wall(center, seed)) section.seeds.push_back(seed);
  }
  // Cell ids, and so their order, depend on the device.
  std::ranges::sort(section.seeds, {},
                    [](const Vec3& seed) { return std::tuple(seed.x, seed.y, seed.z); });
  return section;
}

void ShapeInflow(const v1::Case& spec, const Layout& layout, const Shape* vessel, int patch,
                 Condition& condition) {
  const Port& port = condition.port;
  const v1::Inlet& inlet = port.boundary.inlet();
  // A face's links add up to its area by themselves; an opening's only nearly.
  if (inlet.has_flow_rate() || (vessel != nullptr && condition.velocity.constant())) {
    condition.flow_rate = -port.area * Dot(condition.velocity(port.center), port.normal);
  }
  if (const v1::Inlet::Profile profile = ProfileOf(spec, port);
      profile != v1::Inlet::PROFILE_UNIFORM) {
    const DuctFlow::Section section = SectionOf(layout, *vessel, port, patch);
    if (!section.seeds.empty()) {
      condition.duct = std::make_shared<DuctFlow>(section, profile == v1::Inlet::PROFILE_WOMERSLEY);
    }
  }
  condition.driven = condition.modes() > 1 || inlet.has_turbulence();
}

// Bodies turn with a frame unless they have a motion of their own, and faces do not.
void PlaceInFrame(const v1::Case& spec, const Surface& surface, Condition& condition) {
  const Frame frame = Frame::Of(spec);
  if (!frame.converts || surface.is_opening() || surface.rule == Rule::kSlip) return;
  if (!surface.plane && IsCarried(surface.boundary)) {
    condition.velocity = VelocityProfile::Turning(frame.spin(), frame.center);
    return;
  }
  if (surface.plane && condition.port.area == 0) return;
  condition.frame = frame;
  condition.moving = true;
  condition.driven = surface.rule != Rule::kWall || surface.boundary.wall().has_modulation();
  condition.cross_wind = frame.LookOf(condition.velocity, spec.domain()) == Frame::Look::kCrossWind;
}

}  // namespace

Vec3 Condition::VelocityAt(int mode, const Vec3& point) {
  if (!frame) return (duct ? duct->At(mode, point) : 1) * velocity(point);
  if (!driven) return velocity(point) - frame->VelocityAt(point);
  if (mode == kRoom) return -1 * frame->VelocityAt(point + lead);
  const Vec3 given = velocity(point);
  const Vec3 along = Dot(given, frame->axis) * frame->axis;
  if (mode == kSteady) return cross_wind ? along : given;
  return mode == kCosine ? given - along : Cross(given, frame->axis);
}

absl::StatusOr<std::vector<Condition>> MakeConditions(const v1::Case& spec, const Scene& scene,
                                                      const Layout& layout,
                                                      const std::vector<Surface>& surfaces,
                                                      const std::vector<Port>& ports) {
  std::vector<Condition> conditions(surfaces.size());
  for (int patch = 0; patch < std::ssize(surfaces); ++patch) {
    const Surface& surface = surfaces[patch];
    Condition& condition = conditions[patch];
    condition.rule = surface.rule;
    condition.port = ports[patch];
    if (surface.rule == Rule::kOutlet && surface.is_opening()) condition.rule = Rule::kOpening;

    const Port& port = condition.port;
    condition.moving = surface.moving && (!surface.plane || port.area > 0);
    if (!condition.moving) continue;
    CUMULO_ASSIGN_OR_RETURN(condition.velocity,
                            VelocityProfile::Of(surface.boundary, spec.parameters(), surface.field,
                                                -1 * port.normal, port.area));
    if (surface.rule != Rule::kInlet) continue;
    ShapeInflow(spec, layout, surface.is_opening() ? scene.shapes[surface.body].get() : nullptr,
                patch, condition);
  }
  for (size_t patch = 0; patch < surfaces.size(); ++patch) {
    PlaceInFrame(spec, surfaces[patch], conditions[patch]);
  }
  return conditions;
}

std::vector<Condition> OnLevel(std::vector<Condition> conditions,
                               const std::vector<Surface>& surfaces, const Plan& plan) {
  for (size_t patch = 0; patch < surfaces.size(); ++patch) {
    const Surface& surface = surfaces[patch];
    Condition& condition = conditions[patch];
    if (surface.rule == Rule::kWall) condition.law = LawOf(surface.boundary, plan);
    if (condition.law.kind != WallLaw::kResolved) condition.rule = Rule::kSlidingWall;
    // A far field's outer cell takes the mean of the inner cell's velocity and the stream's. For
    // that to be the room's motion at its own place, the stream's is taken a cell beyond it.
    if (condition.frame && surface.boundary.has_far_field()) {
      condition.lead = 1.5 * plan.lattice.cell_size * surface.plane->normal;
    }
  }
  return conditions;
}

}  // namespace cumulo
