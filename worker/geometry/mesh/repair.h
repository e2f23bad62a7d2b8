#pragma once

#include <vector>

#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// Closed pieces, each wound one way throughout, be that inwards or outwards. They may overlap.
struct ClosedMesh : IndexedMesh {
  // The piece of each face.
  std::vector<uint32_t> pieces;
  // The faces from this one on close cracks and holes.
  size_t first_patch = 0;
};

// Welds vertices, drops duplicates, bridges cracks up to `widest_crack`, orients each piece and
// caps its holes.
ClosedMesh Repair(const std::vector<Triangle>& triangles, double widest_crack);

}  // namespace cumulo
