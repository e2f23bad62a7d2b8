#pragma once

#include "common/plan/drivers.h"
#include "worker/grid/cut_links.h"

namespace cumulo {

// Refuses bodies that leave the flow no way through.
absl::Status CheckSolids(const v1::Case& spec, const Lattice& lattice, const Solids& solids);

// Refuses bodies that the grid loses.
absl::Status CheckBodies(const Lattice& lattice, const Scene& scene, const Solids& solids,
                         const CutLinks& cut, const std::vector<Surface>& surfaces);

// What the planner should know of the bodies. It refers to `grid`.
GeometryHints Survey(const Grid& grid, const Solids& solids, const CutLinks& cut,
                     const std::vector<Surface>& surfaces);

}  // namespace cumulo
