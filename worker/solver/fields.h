#pragma once

#include "worker/output/field.h"
#include "worker/solver/level.h"

namespace cumulo {

// A box of cells.
struct CellBox {
  Int3 first;
  Int3 size;

  // Cell number `index`, with x running fastest.
  Int3 CellAt(int64_t index) const {
    const int64_t row = index / size[0];
    return {first[0] + static_cast<int>(index % size[0]),
            first[1] + static_cast<int>(row % size[1]), first[2] + static_cast<int>(row / size[1])};
  }
};

// The geometry of a box's field, with the fluid at rest.
Field EmptyField(const Setup& setup, const CellBox& box);

// The flow as it stands. `mean_density` is the excess density that counts as no pressure. It is
// OutOfRange if the flow has diverged.
absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Level& level,
                                const CellBox& box, double mean_density);

// The plane through the bodies that shows the flow best.
CellBox ChooseSlice(const Setup& setup);

}  // namespace cumulo
