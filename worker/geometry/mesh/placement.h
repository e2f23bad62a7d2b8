#pragma once

#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// Applies a mesh's units, scale, rotations and translation; in a 2D case it also centres the mesh
// on z = 0. Fails, in the readers' words, if the mesh then misses the domain or is out of scale.
absl::Status Place(const v1::Mesh& mesh, const v1::Case& spec, std::vector<Triangle>& triangles);

// The bounds that it then has, but for that centring.
Bounds PlacedBounds(const v1::Mesh& mesh, const std::vector<Triangle>& triangles);

}  // namespace cumulo
