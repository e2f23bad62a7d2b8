#pragma once

#include <vector>

#include "common/plan/plan.h"
#include "worker/grid/layout.h"
#include "worker/kernels/forcing/zones.h"

namespace cumulo {

// What turns a zone's totals into results.
struct ZoneExtent {
  // Its volume, in the coarsest cells.
  double cells = 0;
  // In m.
  Vec3 centroid;
  // ZoneShape::Ways.
  std::vector<Vec3> ways;
};

// The tables of one PushZones.
struct ZoneLayer {
  std::vector<int> zones;
  std::vector<CellId> cells;
  std::vector<float> data;
};

// A case's zones on a level, in the lattice's own order.
struct ZoneTables {
  // By zone.
  std::vector<ZoneLaw> laws;
  // Every level drives the same vehicles.
  std::vector<Street> streets;
  // Of all streets, with both copies.
  int64_t sites = 0;
  // A cell that is in several zones is in as many layers.
  std::vector<ZoneLayer> layers;
};

// The case's defaults are filled in. Faults are CaseErrors.
absl::StatusOr<std::vector<ZoneExtent>> MeasureZones(const v1::Case& spec, const Layout& layout);
absl::StatusOr<ZoneTables> PlaceZones(const v1::Case& spec, const std::vector<ZoneExtent>& extents,
                                      const Plan& plan, const Grid& grid);

}  // namespace cumulo
