#pragma once

#include <vector>

#include "worker/grid/cut_links.h"
#include "worker/grid/sections.h"
#include "worker/grid/surface_map.h"

namespace cumulo {

// A cell that has a wall between it and its neighbour along an axis.
struct WallCell {
  CellId id;
  int patch;
  // In cells, along the wall's normal.
  float distance;
  PackedNormal normal;
  // How many such cells it stands for.
  int weight = 1;
};

// The places on a level at which a case measures the flow. A point that it does not own has no
// cells on it.
struct Gauges {
  Stencils<WeightedCell> probes;
  SectionTables sections;
  // In the order of ListPointSets.
  std::vector<Stencils<WeightedCell>> point_sets;
  // Of large surfaces, an even share of them. The same on any device, and in the same order.
  std::vector<WallCell> wall_cells;
};

// By level. A probe or a section that misses the fluid is a CaseError.
absl::StatusOr<std::vector<Gauges>> PlaceGauges(const Scenery& scenery);

}  // namespace cumulo
