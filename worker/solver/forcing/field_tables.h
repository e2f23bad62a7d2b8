#pragma once

#include <vector>

#include "common/plan/plan.h"
#include "worker/grid/grid.h"
#include "worker/kernels/forcing/accelerate.h"

namespace cumulo {

// The tables of a ForceField, in the lattice's own order.
struct FieldTables {
  std::vector<RowTile> tiles;
  std::vector<CellId> cells;
  // Empty unless the acceleration varies.
  std::vector<float> accelerations;
};

// Lists the cells in which a case's force field acts, if it has one.
absl::StatusOr<FieldTables> ListField(const v1::Case& spec, const Plan& plan, const Grid& grid);

}  // namespace cumulo
