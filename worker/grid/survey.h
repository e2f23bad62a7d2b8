#pragma once

#include "common/plan/drivers.h"
#include "worker/grid/layout.h"

namespace cumulo {

// Refuses bodies that leave no fluid, or no way from one inlet to another.
absl::Status CheckSolids(const Layout& layout, const std::vector<Surface>& surfaces);

// Refuses bodies, inlets and openings that the grid loses.
absl::Status CheckBodies(const Layout& layout, const Scene& scene,
                         const std::vector<Surface>& surfaces);

// Refuses faces that the fluid reaches and the case leaves out.
absl::Status CheckFaces(const Layout& layout, const std::vector<Surface>& surfaces);

// In the coarsest cells: the fluid, and the solid of a body or, for -1, of all.
double FluidVolume(const Layout& layout);
double SolidVolume(const Layout& layout, int body = -1);

// What the planner should know of the bodies. It refers to `layout`.
GeometryHints Survey(const Layout& layout, const std::vector<Surface>& surfaces);

}  // namespace cumulo
