#pragma once

#include <vector>

#include "common/plan/plan.h"
#include "worker/grid/grid.h"
#include "worker/kernels/forcing/zones.h"

namespace cumulo {

inline Vector<float> Rounded(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

// What turns a zone's totals into results.
struct ZoneExtent {
  // The sum of its cells' shares.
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

// A case's zones on the lattice, in the lattice's own order.
struct ZoneTables {
  // Both by zone.
  std::vector<ZoneLaw> laws;
  std::vector<ZoneExtent> extents;
  std::vector<Street> streets;
  // Of all streets, with both copies.
  int64_t sites = 0;
  // A cell that is in several zones is in as many layers.
  std::vector<ZoneLayer> layers;
};

// The case's defaults are filled in. Faults are CaseErrors.
absl::StatusOr<ZoneTables> PlaceZones(const v1::Case& spec, const Plan& plan, const Grid& grid);

}  // namespace cumulo
