#pragma once

#include <array>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

using Triangle = std::array<Vec3, 3>;

// Its length is the triangle's area.
inline Vec3 AreaVector(const Triangle& t) { return 0.5 * Cross(t[1] - t[0], t[2] - t[0]); }

Bounds BoundsOf(const Triangle& triangle);

// The side of a box that is normal to an axis, wound outwards.
std::array<Triangle, 2> SideOf(const Bounds& box, int axis, bool high);

// What is left of a triangle in a box, as a convex polygon.
std::vector<Vec3> ClipTriangle(const Triangle& triangle, const Bounds& box);

// A flat piece of surface.
struct Element {
  Vec3 center;
  // Along its normal, in m^2.
  Vec3 area;
};

// The triangle as the flow meets it: in a 2D case, its cut at z = 0, one metre deep.
Element ElementOf(const Triangle& triangle, int dimensions);

}  // namespace cumulo
