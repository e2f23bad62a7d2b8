#pragma once

#include "worker/geometry/mesh/box_tree.h"
#include "worker/geometry/mesh/normals.h"
#include "worker/geometry/mesh/repair.h"
#include "worker/geometry/shape.h"

namespace cumulo {

// It encloses the points that any piece of a mesh winds around. Those within `tolerance` of a face
// are on its surface.
class MeshShape final : public Shape {
 public:
  MeshShape(RepairedMesh mesh, double tolerance, bool vessel);

  const RepairedMesh& mesh() const { return mesh_; }

  Bounds bounds() const override { return bounds_; }
  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const override;
  void MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const override;
  void FirstHits(const Vec3& from, std::span<const Vec3> links,
                 std::span<std::optional<Hit>> hits) const override;
  void VisitPatches(const Bounds& window, const Vec3& direction, PatchVisitor visit) const override;
  void VisitTriangles(const Bounds& window, TriangleVisitor visit) const override;

 private:
  // A solid's caps are no surface: two that cancel must leave nothing.
  bool IsSurface(size_t face) const { return vessel() || face < mesh_.first_cap; }

  RepairedMesh mesh_;
  double tolerance_;
  Bounds bounds_;
  BoxTree tree_;
  SmoothNormals normals_;
};

}  // namespace cumulo
