#pragma once

#include "worker/grid/conditions.h"

namespace cumulo {

// Where a wall's law reads the flow for one of the wall's cells. Distances are in cells.
struct LawCells {
  // The one that the law takes the wall's own cell to have.
  float distance;
  // Three cells further from the wall, or less where that is over half way to another surface.
  CellId outer;
  float outer_distance;
};

// `normal` leads into the fluid.
LawCells FindLawCells(const Grid& grid, CellId cell, const Vec3& normal, double distance,
                      const Surface& surface, const WallLaw& law);

// Whether the wall turns sharply away from the fluid within a cell of this one.
bool IsBesideRidge(const Grid& grid, const CutLinks& cut, const CutCell& cell, const Vec3& normal);

// The unit vector along the edge that a cell lies at. It is zero at a corner.
Vec3 FindEdgeDirection(const Grid& grid, const CutLinks& cut, const Int3& cell, const Vec3& normal);

// On a body the cells lie at all distances, while their speeds are those of one layer.
inline bool IsLayered(const Surface& surface, const WallLaw& law) {
  return !surface.plane && law.kind != WallLaw::kSlipLength;
}

}  // namespace cumulo
