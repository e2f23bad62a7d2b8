#pragma once

#include <vector>

#include "worker/grid/cut_links.h"

namespace cumulo {

// Makes solid the fluid that nothing can move, as a part of a body that walls it in, and lays out
// `grid` and `cut` without it. An inlet that would fill such a pocket gets a warning or, if no
// inlet has a way out, an error.
absl::Status DropPockets(const std::vector<Surface>& surfaces, Solids& solids, Grid& grid,
                         CutLinks& cut, std::vector<v1::Warning>& warnings);

// The error for an inlet whose flow has no way out.
absl::Status BlockedInlet(const Surface& inlet);

}  // namespace cumulo
