#pragma once

#include "common/cell_box.h"
#include "worker/output/field.h"
#include "worker/solver/level.h"

namespace cumulo {

// The geometry of a box's field, with the fluid at rest.
Field EmptyField(const Setup& setup, const CellBox& box);

// The flow as it stands. `mean_density` is the excess density that counts as no pressure. It is
// OutOfRange if the flow has diverged.
absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Level& level,
                                const CellBox& box, double mean_density);

// The plane through the bodies that shows the flow best.
CellBox ChooseSlice(const Setup& setup);

}  // namespace cumulo
