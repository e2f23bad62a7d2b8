#include "worker/grid/surface_pieces.h"

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

SurfacePiece Measure(Polygon corners) {
  SurfacePiece piece;
  if (corners.size() == 2) {
    piece.center = 0.5 * (corners[0] + corners[1]);
    piece.area = Norm(corners[1] - corners[0]);
  }
  for (size_t i = 2; i < corners.size(); ++i) {
    const Element fan = ElementOf({corners[0], corners[i - 1], corners[i]}, 3);
    piece.area += Norm(fan.area);
    if (piece.area > 0) piece.center += Norm(fan.area) / piece.area * (fan.center - piece.center);
  }
  piece.corners = std::move(corners);
  return piece;
}

Polygon Clip(const Polygon& outline, const Bounds& box) {
  if (outline.size() == 3) return ClipTriangle({outline[0], outline[1], outline[2]}, box);
  const Vec3 way = outline[1] - outline[0];
  const Interval inside = Overlap(ClipToBox(outline[0], way, box), {0, 1});
  if (inside.empty()) return {};
  return {outline[0] + inside.low * way, outline[0] + inside.high * way};
}

void Halve(const Polygon& outline, const Bounds& box, const Vec3& origin, double size,
           std::vector<SurfacePiece>& pieces) {
  Polygon corners = Clip(outline, box);
  if (corners.size() < outline.size()) return;
  Bounds bounds = kNoBounds;
  for (const Vec3& corner : corners) Include(bounds, corner);
  const Vec3 lengths = bounds.max - bounds.min;
  int axis = lengths.y > lengths.x ? 1 : 0;
  if (lengths.z > lengths[axis]) axis = 2;
  if (lengths[axis] <= 1.001 * size) {
    SurfacePiece piece = Measure(std::move(corners));
    piece.box = box;
    if (piece.area > 0) pieces.push_back(std::move(piece));
    return;
  }
  const double middle = (bounds.min[axis] + bounds.max[axis]) / 2;
  Bounds lower = box, upper = box;
  lower.max[axis] = upper.min[axis] =
      origin[axis] + size * std::round((middle - origin[axis]) / size);
  Halve(outline, lower, origin, size, pieces);
  Halve(outline, upper, origin, size, pieces);
}

}  // namespace

Polygon OutlineOf(const Triangle& triangle, int dimensions) {
  const Element element = ElementOf(triangle, dimensions);
  if (Norm(element.area) == 0) return {};
  if (dimensions == 3) return {triangle.begin(), triangle.end()};
  // The normal is on the line's right.
  const Vec3 center = {element.center.x, element.center.y, 0};
  const Vec3 half = 0.5 * Cross(Vec3::Unit(2), element.area);
  return {center - half, center + half};
}

std::vector<SurfacePiece> CutUp(const Polygon& outline, const Bounds& window, const Vec3& origin,
                                double size) {
  std::vector<SurfacePiece> pieces;
  if (!outline.empty()) Halve(outline, window, origin, size, pieces);
  return pieces;
}

}  // namespace cumulo
