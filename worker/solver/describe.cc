#include "worker/solver/describe.h"

#include "common/version.h"

namespace cumulo {
namespace {

void AddFacts(const v1::Case& spec, int index, const BodyFacts& facts, v1::BodySummary& body) {
  if (facts.triangles > 0) body.set_triangles(facts.triangles);
  for (const End& end : facts.ends) {
    if (!end.is_hole && end.opening < 0) continue;
    v1::OpenEnd& open = *body.add_open_ends();
    if (end.opening >= 0) open.set_opening(spec.bodies(index).openings(end.opening).name());
    for (int axis = 0; axis < Dimensions(spec); ++axis) {
      open.add_center(end.plane.center[axis]);
      open.add_normal(end.plane.normal[axis]);
    }
    open.set_area(end.plane.area);
  }
}

// Whether nothing but a force drives the flow, through bodies and along periodic axes.
bool IsPorousSample(const Setup& setup) {
  const v1::Case& spec = setup.resolved;
  if (AccelerationVaries(spec) || spec.has_rotating_frame() || !spec.zones().empty()) return false;
  const Vec3 force = UniformAcceleration(spec);
  for (int axis = 0; axis < 3; ++axis) {
    if (force[axis] != 0 && !setup.plan.lattice.periodic[axis]) return false;
  }
  return (force != Vec3() || spec.has_flow_control()) && !setup.volumes.empty() &&
         std::ranges::none_of(setup.surfaces, [](const Surface& surface) {
           return surface.moving || surface.boundary.has_inlet() || surface.boundary.has_outlet();
         });
}

}  // namespace

v1::Summary DescribePlan(const Device& device, const v1::Case& spec, const Plan& plan) {
  v1::Summary summary;
  summary.set_name(spec.name());
  summary.set_version(Version());
  summary.set_device(device.name());
  summary.set_cells(plan.lattice.cells() + std::llround(plan.finer_cells));
  summary.add_levels()->set_cell_size(plan.lattice.cell_size);
  summary.set_time_step(plan.units.time);
  summary.set_output_bytes(static_cast<int64_t>(plan.output_bytes));
  summary.mutable_warnings()->Add(plan.warnings.begin(), plan.warnings.end());
  const v1::Reference& reference = *summary.mutable_reference() = spec.reference();
  if (reference.has_velocity() && reference.has_length()) {
    summary.set_reynolds_number(reference.velocity() * reference.length() /
                                KinematicViscosity(spec.fluid()));
  }
  return summary;
}

v1::Summary Describe(const Device& device, const Setup& setup) {
  v1::Summary summary = DescribePlan(device, setup.resolved, setup.plan);
  summary.set_cells(setup.CountCells());
  summary.clear_levels();
  for (const LevelSetup& own : setup.levels) {
    const Grid& grid = *own.grid;
    const auto cells = static_cast<double>(grid.owned_cells());
    v1::LevelSummary& level = *summary.add_levels();
    level.set_cell_size(grid.lattice().cell_size);
    level.set_cells(grid.owned_cells());
    level.set_work_share(std::ldexp(cells, grid.lattice().level) /
                         static_cast<double>(setup.CountUpdates()));
    level.set_brick_fill(cells / std::max<double>(1, (grid.slots() - 1) * grid.shape().cells()));
    level.set_turbulence(own.plan.solver.turbulence());
  }
  summary.mutable_warnings()->Add(setup.warnings.begin(), setup.warnings.end());
  auto& bodies = *summary.mutable_bodies();
  for (int index = 0; index < setup.resolved.bodies_size(); ++index) {
    bodies["total"].set_volume(setup.total_volume);
    v1::BodySummary& body = bodies[setup.resolved.bodies(index).name()];
    body.set_volume(setup.volumes[index]);
    for (int axis = 0; axis < setup.plan.lattice.dimensions; ++axis) {
      body.add_min(setup.bounds[index].min[axis]);
      body.add_max(setup.bounds[index].max[axis]);
    }
    AddFacts(setup.resolved, index, setup.scene.facts[index], body);
  }
  for (int index = 0; index < std::ssize(setup.zones); ++index) {
    (*summary.mutable_zones())[setup.resolved.zones(index).name()].set_volume(
        setup.zones[index].cells * setup.plan.units.volume());
  }
  if (IsPorousSample(setup)) {
    summary.set_porosity(setup.fluid_volume / static_cast<double>(setup.plan.lattice.cells()));
  }
  return summary;
}

// Darcy's law. A force on the fluid acts as a mean pressure gradient of the same size.
void AddPermeability(const v1::Case& spec, v1::Summary& summary) {
  if (!summary.has_porosity() || !summary.has_mean_velocity()) return;
  const auto value = [](const v1::Statistic& s) { return s.has_mean() ? s.mean() : s.last(); };
  const v1::VectorStatistic& mean = summary.mean_velocity();
  Vec3 force = UniformAcceleration(spec);
  if (spec.has_flow_control()) {
    force += value(summary.flow_control().acceleration()) *
             Normalized(Vec3::From(spec.flow_control().axis()));
  }
  if (force == Vec3{}) return;
  summary.set_permeability(KinematicViscosity(spec.fluid()) *
                           Dot({value(mean.x()), value(mean.y()), value(mean.z())}, force) /
                           Dot(force, force));
}

void AddKernelTimes(const KernelTimes& now, const KernelTimes& earlier, v1::Summary& summary) {
  for (const auto& [name, total] : now) {
    const auto found = earlier.find(name);
    const KernelTime before = found == earlier.end() ? KernelTime{} : found->second;
    if (total.launches == before.launches) continue;
    v1::KernelTime& kernel = (*summary.mutable_kernels())[name];
    kernel.set_launches(total.launches - before.launches);
    kernel.set_seconds(total.seconds - before.seconds);
    kernel.set_bytes(total.bytes - before.bytes);
  }
}

}  // namespace cumulo
