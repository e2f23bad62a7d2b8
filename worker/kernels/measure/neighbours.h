#pragma once

#include "worker/kernels/lattice/cell_finder.h"
#include "worker/kernels/lattice/directions.h"
#include "worker/kernels/lattice/storage.h"
#include "worker/kernels/measure/differences.h"

namespace cumulo {

// A cell with a wall between it and some of its fluid neighbours.
struct SheetCell {
  CellId id;
  // A bit for each direction that leads to one of them.
  uint32_t directions;
};

// A cell whose id is 0 is not there.
struct PlacedCell {
  Int3 at;
  CellId id;
};

// Leads from fluid cell to fluid cell: across periodic faces, and never through a wall.
struct Neighbours {
  CellFinder finder;
  std::array<bool, 3> periodic;
  // In order of id.
  const SheetCell* sheet_cells;
  int64_t sheet_count;

  CUMULO_INLINE PlacedCell Next(PlacedCell cell, int direction) const {
    if (cell.id == 0 || (SheetDirections(cell.id) >> direction & 1) != 0) return {cell.at, 0};
    Unroll<3>([&](auto axis) {
      const int size = finder.size[axis];
      cell.at[axis] += Speed(direction, axis);
      if (periodic[axis]) cell.at[axis] = (cell.at[axis] + size) % size;
    });
    return {cell.at, finder.IdOf(cell.at)};
  }

  template <class Lanes>
  CUMULO_INLINE VelocityDerivatives Derivatives(const StateView& state, const BodyForce& force,
                                                const PlacedCell& cell) const {
    const auto beyond = [&](const PlacedCell& from, int face) {
      return Next(from, DirectionThrough(face));
    };
    return Differentiate(
        cell, beyond, [](const PlacedCell& placed) { return placed.id; },
        [&](CellId id) { return FlowAt<Lanes>(state, force, id).velocity; });
  }

  CUMULO_INLINE uint32_t SheetDirections(CellId id) const {
    for (int64_t low = 0, high = sheet_count; low < high;) {
      const int64_t middle = (low + high) / 2;
      const SheetCell found = sheet_cells[middle];
      if (found.id == id) return found.directions;
      if (found.id < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return 0;
  }
};

}  // namespace cumulo
