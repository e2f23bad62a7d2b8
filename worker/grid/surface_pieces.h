#pragma once

#include <vector>

#include "common/plan/lattice.h"
#include "worker/geometry/triangle.h"

namespace cumulo {

// The corners of a convex polygon or, in a 2D case, the two ends of a line.
using Polygon = std::vector<Vec3>;

// The triangle itself or, in a 2D case, its cut at z = 0. Empty if that has no area.
Polygon OutlineOf(const Triangle& triangle, int dimensions);

struct SurfacePiece {
  Polygon corners;
  Vec3 center;
  double area = 0;
  // What cut it out of the outline.
  Bounds box;
};

// Cuts what is inside `window` of an OutlineOf along the planes that are `size` apart from `origin`
// on, until no piece is longer than `size` along any axis.
std::vector<SurfacePiece> CutUp(const Polygon& outline, const Bounds& window, const Vec3& origin,
                                double size);

}  // namespace cumulo
