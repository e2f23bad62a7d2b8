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
#include "worker/solver/particles/particle_tables.h"
#include "worker/solver/scalars/tables.h"

namespace cumulo {

// The tables of one level.
struct LevelSetup {
  Plan plan;
  std::shared_ptr<const Grid> grid;
  // What fills its cells.
  Seam from_coarser, from_finer;
  // By patch.
  std::vector<Condition> conditions;
  LinkTables links;
  // Only if the case has an initial flow.
  std::vector<ClosedFace> closed_faces;
  Gauges gauges;
  // These are empty if the grid does not fit the device.
  FieldTables field;
  ZoneTables zones;
  CarriedTables carried;
};

// All that the host works out from a case before the first step.
struct Setup {
  int finest() const { return static_cast<int>(levels.size()) - 1; }
  // The owned fluid cells, and their updates in a step of the coarsest level.
  int64_t CountCells() const;
  int64_t CountUpdates() const;

  // The case with every default filled in.
  v1::Case resolved;
  // That of the coarsest level.
  Plan plan;
  // Both from the coarsest on.
  std::vector<LevelSetup> levels;
  Territories territories;
  Scene scene;
  // Both by patch.
  std::vector<Surface> surfaces;
  std::vector<PatchSize> patch_sizes;
  // In the order of `output.surfaces`.
  std::vector<SurfaceMap> surface_maps;
  // By zone; empty if the grid does not fit the device.
  std::vector<ZoneExtent> zones;
  ParticleTables particles;
  ConductionTables conduction;
  // In the coarsest cells.
  double fluid_volume = 0;
  // By body, and of them all, in m^3.
  std::vector<double> volumes;
  double total_volume = 0;
  // By body, inside the domain.
  std::vector<Bounds> bounds;
  std::optional<EarlierFlow> earlier_flow;
  // The same case on the coarsest cells alone, if its pressure is solved for and it has more.
  std::unique_ptr<Setup> unrefined;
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

// The case with what follows from the sizes of its bodies: its wind tunnel and its refinement.
absl::StatusOr<v1::Case> FitToBodies(const v1::Case& given, const InputFiles& files);

// Lays a case out for a device, and takes nothing from it yet. Errors are as for Simulation.
absl::StatusOr<Setup> MakeSetup(const Device& device, const v1::Case& given,
                                const InputFiles& files, const SetupOptions& options = {});

}  // namespace cumulo
