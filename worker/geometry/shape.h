#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <span>

#include "common/vec3.h"
#include "worker/geometry/triangle.h"

namespace cumulo {

// Where a segment meets a surface.
struct Hit {
  // Of the way along the segment.
  double fraction = 0;
  // A unit vector, on the side that the segment comes from.
  Vec3 normal;
  // A shape numbers the parts of its surface from zero.
  int part = 0;
  // Whether it only spans a hole in a mesh. That is a wall only where solid lies behind it.
  bool over_hole = false;
};

// What a surface encloses, in metres. Safe to query from many threads.
class Shape {
 public:
  // A vessel encloses fluid, and any other shape solid.
  explicit Shape(bool vessel) : vessel_(vessel) {}
  virtual ~Shape() = default;

  bool vessel() const { return vessel_; }

  // Infinite along an endless axis.
  virtual Bounds bounds() const = 0;

  // Sets inside[i] to 1 or 0 for the point `start` + i * `step` along x. The surface is never
  // fluid: a point on it is inside a solid, and outside a vessel.
  virtual void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const = 0;

  // Likewise, sets near[i] to 1 at least for the fluid points that have the surface within a step
  // along every axis. It leaves the other entries as they are.
  virtual void MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const = 0;

  // Sets hits[i] to where the segment from `from`, in the fluid, to `from` + links[i] first meets
  // or touches the surface, if it does.
  virtual void FirstHits(const Vec3& from, std::span<const Vec3> links,
                         std::span<std::optional<Hit>> hits) const = 0;

  // Visits sets of points in `window`, from several threads at once. Seen along `direction`, their
  // convex hulls cover the part of the surface that is in the window, and nothing but the shape.
  using PatchVisitor = absl::FunctionRef<void(std::span<const Vec3>)>;
  virtual void VisitPatches(const Bounds& window, const Vec3& direction,
                            PatchVisitor visit) const = 0;

  // Visits the surface as triangles that are wound outwards, each with its part: a mesh's own and
  // those that close it, or a fine tessellation. An endless shape ends beyond `window`.
  using TriangleVisitor = absl::FunctionRef<void(const Triangle&, int part)>;
  virtual void VisitTriangles(const Bounds& window, TriangleVisitor visit) const = 0;

  bool Contains(const Vec3& point) const {
    uint8_t inside = 0;
    ContainsRow(point, 1, {&inside, 1});
    return inside != 0;
  }

  std::optional<Hit> FirstHit(const Vec3& from, const Vec3& to) const {
    const Vec3 link = to - from;
    std::optional<Hit> hit;
    FirstHits(from, {&link, 1}, {&hit, 1});
    return hit;
  }

 private:
  bool vessel_;
};

}  // namespace cumulo
