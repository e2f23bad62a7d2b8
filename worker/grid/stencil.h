#pragma once

#include <vector>

#include "worker/grid/grid.h"
#include "worker/kernels/measure/probes.h"

namespace cumulo {

// The weights that give the flow at a point: trilinear among fluid cells, and from a local fit
// where a surface is near. It never reaches through a sheet.
// Empty if the point is not in or on the fluid.
std::vector<WeightedCell> MakeStencil(const Grid& grid, const Vec3& point);

}  // namespace cumulo
