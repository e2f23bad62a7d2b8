#include "worker/geometry/triangle.h"

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

// Keeps the part of a convex polygon where sign * (coordinate - plane) is not negative.
void ClipPolygon(std::vector<Vec3>& polygon, int axis, double plane, int sign) {
  const auto height = [&](const Vec3& point) { return sign * (point[axis] - plane); };
  if (std::ranges::all_of(polygon, [&](const Vec3& point) { return height(point) >= 0; })) return;
  std::vector<Vec3> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    const double from = height(a), to = height(b);
    if (from >= 0) kept.push_back(a);
    if ((from < 0) == (to < 0)) continue;
    kept.push_back(a + from / (from - to) * (b - a));
    kept.back()[axis] = plane;
  }
  polygon = std::move(kept);
}

}  // namespace

Bounds BoundsOf(const Triangle& triangle) {
  Bounds box = kNoBounds;
  for (const Vec3& corner : triangle) Include(box, corner);
  return box;
}

std::array<Triangle, 2> SideOf(const Bounds& box, int axis, bool high) {
  const int base = high ? 1 << axis : 0;
  const int u = 1 << (axis + (high ? 1 : 2)) % 3, v = 1 << (axis + (high ? 2 : 1)) % 3;
  const Vec3 first = Corner(box, base), opposite = Corner(box, base | u | v);
  return {{{first, Corner(box, base | u), opposite}, {first, opposite, Corner(box, base | v)}}};
}

std::vector<Vec3> ClipTriangle(const Triangle& triangle, const Bounds& box) {
  std::vector<Vec3> polygon(triangle.begin(), triangle.end());
  for (int axis = 0; axis < 3; ++axis) {
    ClipPolygon(polygon, axis, box.min[axis], 1);
    ClipPolygon(polygon, axis, box.max[axis], -1);
  }
  return polygon;
}

Element ElementOf(const Triangle& triangle, int dimensions) {
  if (dimensions == 3) return {(triangle[0] + triangle[1] + triangle[2]) / 3, AreaVector(triangle)};
  Vec3 rising, falling;
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = triangle[i], b = triangle[(i + 1) % 3];
    if ((a.z > 0) != (b.z > 0)) (b.z > 0 ? rising : falling) = a + a.z / (a.z - b.z) * (b - a);
  }
  return {0.5 * (rising + falling), Cross(rising - falling, Vec3::Unit(2))};
}

}  // namespace cumulo
