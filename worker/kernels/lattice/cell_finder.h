#pragma once

#include "common/vec3.h"
#include "worker/kernels/lattice/bricks.h"

namespace cumulo {

// Finds a grid's cells by their coordinates, on the side that holds its tables.
struct CellFinder {
  Int3 size;
  Int3 bricks;
  BrickShape shape;
  // By brick, x fastest.
  const int* slots;
  const uint32_t* fluid;

  // 0 for a cell that is solid or outside.
  constexpr CellId IdOf(const Int3& cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < 0 || cell[axis] >= size[axis]) return 0;
    }
    const int64_t row = int64_t{cell[2]} * bricks[1] + cell[1] / shape.height;
    const CellId slot = slots[row * bricks[0] + cell[0] / shape.width];
    const int x = cell[0] % shape.width;
    const int y = cell[1] % shape.height;
    const bool is_fluid = (FluidFrom(fluid, shape, slot, y, x) & 1) != 0;
    return is_fluid ? slot * shape.cells() + y * shape.width + x : 0;
  }
};

}  // namespace cumulo
