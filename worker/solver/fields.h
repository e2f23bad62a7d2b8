#pragma once

#include "worker/output/field.h"
#include "worker/solver/level.h"

namespace cumulo {

// A box of cells.
struct CellBox {
  Int3 first;
  Int3 size;
};

// Sets the flow to the case's initial values.
absl::Status Initialize(Device& device, const Setup& setup, Level& level);

// The flow as it stands. `mean_density` is the excess density that counts as no pressure. It is
// OutOfRange if the flow has diverged.
absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Level& level,
                                const CellBox& box, double mean_density);

// The plane through the bodies that shows the flow best.
CellBox ChooseSlice(const Setup& setup);

}  // namespace cumulo
