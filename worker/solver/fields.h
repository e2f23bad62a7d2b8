#pragma once

#include "common/status.h"
#include "worker/output/field.h"
#include "worker/solver/blocks.h"
#include "worker/solver/nest.h"

namespace cumulo {

// The geometry of a raster's field, with the fluid at rest.
Field EmptyField(const Setup& setup, const Raster& raster);

// The flow as it stands. `mean_density` is the excess density that counts as no pressure. It is
// OutOfRange if the flow has diverged.
absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Nest& nest,
                                const Raster& raster, double mean_density);

// The plane through the bodies that shows the flow best, in cells as fine as a picture can show.
// If `close`, it leaves out a far field in which the bodies would be lost.
Raster ChooseSlice(const Setup& setup, bool close);

}  // namespace cumulo
