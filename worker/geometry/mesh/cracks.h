#pragma once

#include <vector>

#include "worker/geometry/mesh/edges.h"

namespace cumulo {

// Adds faces that join the `open` edges of `mesh` where they come within `width` of one another, as
// they do between patches that were meshed one by one. No vertex moves. Returns what is still open.
std::vector<Edge> BridgeCracks(IndexedMesh& mesh, std::vector<Edge> open, double width);

}  // namespace cumulo
