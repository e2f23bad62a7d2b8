#pragma once

#include "common/plan/drivers.h"
#include "worker/grid/cut_links.h"

namespace cumulo {

// Refuses bodies that leave no fluid, or no way from one inlet to another.
absl::Status CheckSolids(const Lattice& lattice, const Solids& solids,
                         const std::vector<Surface>& surfaces);

// Refuses bodies, inlets and openings that the grid loses.
absl::Status CheckBodies(const Lattice& lattice, const Scene& scene, const Solids& solids,
                         const CutLinks& cut, const std::vector<Surface>& surfaces);

// Refuses faces that the fluid reaches and the case leaves out.
absl::Status CheckFaces(const Lattice& lattice, const CutLinks& cut,
                        const std::vector<Surface>& surfaces);

// What the planner should know of the bodies. It refers to `grid`.
GeometryHints Survey(const Grid& grid, const Solids& solids, const CutLinks& cut,
                     const std::vector<Surface>& surfaces);

}  // namespace cumulo
