#pragma once

#include "worker/grid/grid.h"
#include "worker/kernels/buffer.h"
#include "worker/kernels/measure/neighbours.h"

namespace cumulo {

// The tables that lead from cell to cell by coordinates, on a device.
class GridMap {
 public:
  // `fluid` is the device's fluid mask.
  GridMap(Device& device, const Grid& grid, const uint32_t* fluid);

  const Neighbours& neighbours() const { return neighbours_; }

 private:
  Buffer<int> slots_;
  Buffer<SheetCell> sheet_cells_;
  Neighbours neighbours_;
};

}  // namespace cumulo
