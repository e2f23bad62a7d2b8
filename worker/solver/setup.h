#pragma once

#include <memory>
#include <vector>

#include "common/plan/plan.h"
#include "worker/geometry/scene.h"
#include "worker/grid/link_tables.h"
#include "worker/kernels/device.h"
#include "worker/kernels/measure/probes.h"

namespace cumulo {

// All that the host works out from a case before the first step.
struct Setup {
  // The case with every default filled in.
  v1::Case resolved;
  Plan plan;
  std::unique_ptr<Grid> grid;
  std::vector<Surface> surfaces;
  LinkTables links;
  // By probe.
  std::vector<std::vector<WeightedCell>> stencils;
  // By body, and of them all, in m^3.
  std::vector<double> volumes;
  double total_volume = 0;
  // The middle of the largest body, or of the domain if there are none.
  Vec3 focus;
  std::vector<v1::Warning> warnings;
};

// In seconds. The last step's is exactly the case's end time.
inline double TimeOf(const Setup& setup, int64_t step) {
  const double share = static_cast<double>(step) / static_cast<double>(setup.plan.steps);
  return share * setup.resolved.time().end();
}

// Lays a case out for a device, and takes nothing from it yet. Errors are as for Simulation.
absl::StatusOr<Setup> MakeSetup(const Device& device, const v1::Case& spec,
                                const InputFiles& files);

}  // namespace cumulo
