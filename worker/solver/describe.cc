#include "worker/solver/describe.h"

#include "common/version.h"

namespace cumulo {

v1::Summary DescribePlan(const Device& device, const v1::Case& spec, const Plan& plan) {
  v1::Summary summary;
  summary.set_name(spec.name());
  summary.set_version(Version());
  summary.set_device(device.name());
  summary.set_cells(plan.lattice.cells());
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
  summary.set_cells(setup.grid->fluid_cells());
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
  }
  return summary;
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
