#pragma once

#include "common/plan/plan.h"
#include "common/status.h"
#include "worker/grid/grid.h"
#include "worker/kernels/device.h"

namespace cumulo {

// What a run takes on its device.
double RunBytes(const v1::Case& spec, const Plan& plan, const Grid& grid, size_t link_bytes);

// These are ResourceExhausted, with a cell size that would fit, if the device lacks the memory.

// A quick check before the grid is built, from a number of cells that are surely fluid.
absl::Status CheckCapacity(const Device& device, const Plan& plan, BrickShape shape,
                           double fluid_cells);

absl::Status CheckCapacity(const Device& device, const v1::Case& spec, const Plan& plan,
                           const Grid& grid, size_t link_bytes);

// Whether a CellId can number the cells.
absl::Status CheckCellIds(const Plan& plan, const Grid& grid);

}  // namespace cumulo
