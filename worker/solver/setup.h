#pragma once

#include <memory>
#include <vector>

#include "common/plan/plan.h"
#include "worker/geometry/scene.h"
#include "worker/grid/closed_faces.h"
#include "worker/grid/gauges.h"
#include "worker/grid/link_tables.h"
#include "worker/kernels/device.h"
#include "worker/solver/earlier_flow.h"
#include "worker/solver/forcing/field_tables.h"
#include "worker/solver/forcing/zone_tables.h"

namespace cumulo {

// All that the host works out from a case before the first step.
struct Setup {
  // The case with every default filled in.
  v1::Case resolved;
  Plan plan;
  std::shared_ptr<const Grid> grid;
  Scene scene;
  // Both by patch.
  std::vector<Surface> surfaces;
  std::vector<Condition> conditions;
  LinkTables links;
  // Only if the case has an initial flow.
  std::vector<ClosedFace> closed_faces;
  Gauges gauges;
  // Both are empty if the grid does not fit the device.
  FieldTables field;
  ZoneTables zones;
  // By body, and of them all, in m^3.
  std::vector<double> volumes;
  double total_volume = 0;
  // By body, inside the domain.
  std::vector<Bounds> bounds;
  std::optional<EarlierFlow> earlier_flow;
  // The middle of the largest body, or else of the first zone, or else of the domain.
  Vec3 focus;
  // Beside the plan's.
  std::vector<v1::Warning> warnings;
};

struct SetupOptions {
  // That of a checkpoint.
  std::optional<Timing> kept_timing = {};
  // Whether the grid must fit the device, or only its tables the host.
  bool needs_room = true;
};

// Lays a case out for a device, and takes nothing from it yet. Errors are as for Simulation.
absl::StatusOr<Setup> MakeSetup(const Device& device, const v1::Case& given,
                                const InputFiles& files, const SetupOptions& options = {});

}  // namespace cumulo
