#pragma once

#include <vector>

#include "worker/grid/layout.h"

namespace cumulo {

// Makes solid the fluid that nothing can move, as a part of a body that walls it in, and lays out
// the grids and their links without it. It returns whether there was any; the seams are then out of
// date. An inlet that would fill such a pocket gets a warning or, if no inlet has a way out, an
// error.
absl::StatusOr<bool> DropPockets(const std::vector<Surface>& surfaces, Layout& layout,
                                 std::vector<v1::Warning>& warnings);

// The error for an inlet whose flow has no way out.
absl::Status BlockedInlet(const Surface& inlet);

}  // namespace cumulo
