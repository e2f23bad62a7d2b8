#include "worker/geometry/mesh/mesh_shape.h"

#include <absl/container/inlined_vector.h>
#include <tbb/parallel_for.h>

#include <utility>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

int Sign(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

// On which side of the edge from `a` to `b` the x axis passes. The sign is exact, and a tie is
// broken as if the axis were moved by (e, e^2), so a row through an edge or a vertex crosses just
// one of the faces there (Edelsbrunner and Muecke's simulation of simplicity).
int Turn(const Vec3& a, const Vec3& b) {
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
  const int side = Turn(a, b);
  if (side == 0 || Turn(b, c) != side || Turn(c, a) != side) return std::nullopt;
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

// The first face that each link from a point meets.
class LinkFan {
 public:
  struct Meeting {
    bool over_hole = true;
    double fraction = kEndless;
    uint32_t face = 0;
    friend auto operator<=>(const Meeting&, const Meeting&) = default;
  };

  LinkFan(std::span<const Vec3> links, double margin)
      : links_(links), margin_(margin), first_(links.size()) {
    for (const Vec3& link : links) Include(reach_, link);
  }

  Bounds reach() const { return Grown(reach_, margin_); }
  const Meeting& first(size_t link) const { return first_[link]; }

  // `triangle` is relative to the point.
  void Meet(const Triangle& triangle, uint32_t face, bool over_hole) {
    const Bounds box = Grown(BoundsOf(triangle), margin_);
    const Vec3 normal = AreaVector(triangle);
    const double height = Dot(triangle[0], normal), slack = margin_ * Norm(normal);
    for (size_t i = 0; i < links_.size(); ++i) {
      const Vec3& link = links_[i];
      const double approach = Dot(link, normal);
      if (height - slack > std::max(approach, 0.) || height + slack < std::min(approach, 0.) ||
          Misses(link.x, box.min.x, box.max.x) || Misses(link.y, box.min.y, box.max.y) ||
          Misses(link.z, box.min.z, box.max.z)) {
        continue;
      }
      const Interval touch = Touch(triangle, link, {0, 1}, margin_);
      if (touch.empty()) continue;
      const double on_plane = approach == 0 ? 0 : height / approach;
      first_[i] =
          std::min(first_[i], {over_hole, std::clamp(on_plane, touch.low, touch.high), face});
    }
  }

 private:
  static bool Misses(double end, double low, double high) {
    return low > std::max(end, 0.) || high < std::min(end, 0.);
  }

  std::span<const Vec3> links_;
  double margin_;
  Bounds reach_ = {};
  absl::InlinedVector<Meeting, 27> first_;
};

}  // namespace

MeshShape::MeshShape(RepairedMesh mesh, double tolerance, bool vessel)
    : Shape(vessel),
      mesh_(std::move(mesh)),
      tolerance_(tolerance),
      bounds_(kNoBounds),
      tree_(mesh_.faces.size(), [&](size_t face) { return BoundsOf(mesh_.triangle(face)); }),
      normals_(mesh_) {
  for (const Vec3& vertex : mesh_.vertices) Include(bounds_, vertex);
  bounds_ = Grown(bounds_, tolerance);
}

void MeshShape::ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const {
  std::ranges::fill(inside, 0);
  const auto fill = [&](const Interval& x, uint8_t value) {
    std::ranges::fill(Entries(inside, {x.low / step, x.high / step}), value);
  };
  absl::InlinedVector<Crossing, 32> crossings;
  absl::InlinedVector<Interval, 32> on_surface;
  const Bounds line = {{bounds_.min.x, start.y, start.z}, {bounds_.max.x, start.y, start.z}};
  tree_.Search(Grown(line, tolerance_), [&](uint32_t face) {
    const Triangle triangle = RelativeTo(start, mesh_.triangle(face));
    if (IsSurface(face)) on_surface.push_back(Touch(triangle, {1, 0, 0}, kWholeLine, tolerance_));
    if (mesh_.pieces[face] == RepairedMesh::kSheet) return;
    if (auto crossing = CrossXAxis(triangle, mesh_.pieces[face])) crossings.push_back(*crossing);
  });
  // Each piece is closed, so the winding number is back at zero when the next one starts.
  std::ranges::sort(crossings);
  int winding = 0;
  for (size_t i = 1; i < crossings.size(); ++i) {
    winding += crossings[i - 1].winding;
    const Interval span = {crossings[i - 1].x, crossings[i].x};
    if (winding != 0 && span.length() > tolerance_) fill(span, 1);
  }
  for (const Interval& span : on_surface) fill(span, vessel() ? 0 : 1);
}

void MeshShape::MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const {
  const double reach = step + 2 * tolerance_;
  const Bounds tube = Grown({start, start + Vec3{step * (near.size() - 1.), 0, 0}}, reach);
  tree_.Search(tube, [&](uint32_t face) {
    const Triangle triangle = mesh_.triangle(face);
    const Bounds box = BoundsOf(triangle);
    Interval x = {box.min.x, box.max.x};
    // Only a long triangle is worth clipping.
    if (x.length() > 4 * step) {
      x = {};
      for (const Vec3& corner : ClipTriangle(triangle, tube)) x.Include(corner.x);
    }
    std::ranges::fill(
        Entries(near, {(x.low - reach - start.x) / step, (x.high + reach - start.x) / step}), 1);
  });
}

void MeshShape::FirstHits(const Vec3& from, std::span<const Vec3> links,
                          std::span<std::optional<Hit>> hits) const {
  // A little wider than for rows, so that rounding loses no link that ends on the surface.
  LinkFan fan(links, 1.001 * tolerance_);
  tree_.Search({from + fan.reach().min, from + fan.reach().max}, [&](uint32_t face) {
    fan.Meet(RelativeTo(from, mesh_.triangle(face)), face, !IsSurface(face));
  });
  for (size_t i = 0; i < links.size(); ++i) {
    const auto& [over_hole, fraction, face] = fan.first(i);
    hits[i].reset();
    if (fraction == kEndless) continue;
    hits[i] = {fraction, normals_.Facing(links[i], face, from + fraction * links[i]),
               static_cast<int>(mesh_.parts[face]), over_hole};
  }
}

void MeshShape::VisitPatches(const Bounds& window, const Vec3& /*direction*/,
                             PatchVisitor visit) const {
  tbb::parallel_for(size_t{0}, mesh_.faces.size(), [&](size_t face) {
    const Triangle triangle = mesh_.triangle(face);
    if (Encloses(window, BoundsOf(triangle))) return visit(triangle);
    const std::vector<Vec3> polygon = ClipTriangle(triangle, window);
    if (!polygon.empty()) visit(polygon);
  });
}

void MeshShape::VisitTriangles(const Bounds& /*window*/, TriangleVisitor visit) const {
  for (size_t face = 0; face < mesh_.faces.size(); ++face) {
    visit(mesh_.triangle(face), static_cast<int>(mesh_.parts[face]));
  }
}

}  // namespace cumulo
