#pragma once

#include "common/plan/drivers.h"
#include "worker/grid/cut_links.h"

namespace cumulo {

// Refuses bodies that the grid loses, or that leave the flow no way through.
absl::Status CheckSolids(const v1::Case& spec, const Lattice& lattice, const Scene& scene,
                         const Solids& solids);

// What the planner should know of the bodies. It refers to `grid`.
absl::StatusOr<GeometryHints> Survey(const Grid& grid, const Solids& solids, const CutLinks& cut,
                                     std::vector<Surface> surfaces);

}  // namespace cumulo
