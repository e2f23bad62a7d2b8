#include "worker/geometry/mesh/mesh_shape.h"

#include <absl/container/inlined_vector.h>

#include <utility>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

int Sign(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

// On which side of the edge from `a` to `b` the x axis passes. The sign is exact, and a tie is
// broken as if the axis were moved by (e, e^2), so a row through an edge or a vertex crosses just
// one of the faces there (Edelsbrunner and Muecke's simulation of simplicity).
int Side(const Vec3& a, const Vec3& b) {
  const double left = a.y * b.z, right = a.z * b.y;
  if (left != right) return Sign(left - right);
  if (int rest = Sign(std::fma(a.y, b.z, -left) - std::fma(a.z, b.y, -right))) return rest;
  return a.z != b.z ? Sign(a.z - b.z) : Sign(b.y - a.y);
}

struct Crossing {
  uint32_t piece;
  double x;
  int winding;
  friend auto operator<=>(const Crossing&, const Crossing&) = default;
};

std::optional<Crossing> CrossXAxis(const Triangle& triangle, uint32_t piece) {
  const auto& [a, b, c] = triangle;
  const int side = Side(a, b);
  if (side == 0 || Side(b, c) != side || Side(c, a) != side) return std::nullopt;
  const Vec3 weights = {Cross(b, c).x, Cross(c, a).x, Cross(a, b).x};
  const double sum = weights.x + weights.y + weights.z;
  return Crossing{piece, sum == 0 ? a.x : Dot(weights, {a.x, b.x, c.x}) / sum, side};
}

// The part of `range` in which t * direction is within about `margin` of the triangle.
Interval Touch(const Triangle& triangle, const Vec3& direction, Interval range, double margin) {
  const auto clip = [&](const Vec3& corner, const Vec3& normal, bool both_sides) {
    const double reach = margin * Norm(normal);
    range = Overlap(range, ClipToSlab(-Dot(corner, normal), Dot(direction, normal),
                                      {both_sides ? -reach : -kEndless, reach}));
  };
  const Vec3 normal = AreaVector(triangle);
  if (normal == Vec3()) return {};
  clip(triangle[0], normal, true);
  for (int i = 0; i < 3 && !range.empty(); ++i) {
    clip(triangle[i], Cross(triangle[(i + 1) % 3] - triangle[i], normal), false);
  }
  if (range.empty()) return range;
  // The margin would reach far beyond a sharp corner.
  return Overlap(range, ClipToBox({}, direction, Grown(BoundsOf(triangle), margin)));
}

Triangle RelativeTo(const Vec3& origin, const Triangle& t) {
  return {t[0] - origin, t[1] - origin, t[2] - origin};
}

// Keeps the part of a convex polygon where sign * (coordinate - plane) is not negative.
std::vector<Vec3> ClipPolygon(const std::vector<Vec3>& polygon, int axis, double plane, int sign) {
  std::vector<Vec3> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    const double from = sign * (a[axis] - plane), to = sign * (b[axis] - plane);
    if (from >= 0) kept.push_back(a);
    if ((from < 0) == (to < 0)) continue;
    kept.push_back(a + from / (from - to) * (b - a));
    kept.back()[axis] = plane;
  }
  return kept;
}

}  // namespace

MeshShape::MeshShape(ClosedMesh mesh, double tolerance)
    : mesh_(std::move(mesh)),
      tolerance_(tolerance),
      bounds_(kNoBounds),
      tree_(mesh_.faces.size(), [&](size_t face) { return BoundsOf(mesh_.triangle(face)); }) {
  for (const Vec3& vertex : mesh_.vertices) Include(bounds_, vertex);
  bounds_ = Grown(bounds_, tolerance);
}

void MeshShape::ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const {
  std::ranges::fill(inside, 0);
  const auto fill = [&](const Interval& x) {
    std::ranges::fill(Entries(inside, {x.low / step, x.high / step}), 1);
  };
  absl::InlinedVector<Crossing, 32> crossings;
  const Bounds line = {{bounds_.min.x, start.y, start.z}, {bounds_.max.x, start.y, start.z}};
  tree_.Search(Grown(line, tolerance_), [&](uint32_t face) {
    const Triangle triangle = RelativeTo(start, mesh_.triangle(face));
    // Caps are no surface: two that cancel, as over a washer, must leave nothing.
    if (face < mesh_.first_patch) fill(Touch(triangle, {1, 0, 0}, kWholeLine, tolerance_));
    if (auto crossing = CrossXAxis(triangle, mesh_.pieces[face])) crossings.push_back(*crossing);
  });
  // Each piece is closed, so the winding number is back at zero when the next one starts.
  std::ranges::sort(crossings);
  int winding = 0;
  for (size_t i = 1; i < crossings.size(); ++i) {
    winding += crossings[i - 1].winding;
    const Interval span = {crossings[i - 1].x, crossings[i].x};
    if (winding != 0 && span.length() > tolerance_) fill(span);
  }
}

std::optional<double> MeshShape::FirstHit(const Vec3& from, const Vec3& to) const {
  // A little wider than for rows, so that rounding loses no link that ends on the surface.
  const double margin = 1.001 * tolerance_;
  const Vec3 link = to - from;
  Bounds region = {from, from};
  Include(region, to);
  std::optional<double> on_surface, on_patch;
  tree_.Search(Grown(region, margin), [&](uint32_t face) {
    const Triangle triangle = RelativeTo(from, mesh_.triangle(face));
    const Interval touch = Touch(triangle, link, {0, 1}, margin);
    if (touch.empty()) return;
    const Vec3 normal = AreaVector(triangle);
    const double approach = Dot(link, normal);
    const double on_plane = approach == 0 ? 0 : Dot(triangle[0], normal) / approach;
    std::optional<double>& first = face < mesh_.first_patch ? on_surface : on_patch;
    first = std::min(first.value_or(1), std::clamp(on_plane, touch.low, touch.high));
  });
  return on_surface ? on_surface : on_patch;
}

void MeshShape::VisitPatches(const Bounds& window, const Vec3& /*direction*/,
                             const PatchVisitor& visit) const {
  tree_.Search(window, [&](uint32_t face) {
    const Triangle triangle = mesh_.triangle(face);
    if (Encloses(window, BoundsOf(triangle))) return visit(triangle);
    std::vector<Vec3> polygon(triangle.begin(), triangle.end());
    for (int axis = 0; axis < 3; ++axis) {
      polygon = ClipPolygon(polygon, axis, window.min[axis], 1);
      polygon = ClipPolygon(polygon, axis, window.max[axis], -1);
    }
    if (!polygon.empty()) visit(polygon);
  });
}

}  // namespace cumulo
