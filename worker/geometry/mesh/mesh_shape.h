#pragma once

#include "worker/geometry/mesh/box_tree.h"
#include "worker/geometry/mesh/repair.h"
#include "worker/geometry/shape.h"

namespace cumulo {

// The points that any piece of a mesh winds around, and those within `tolerance` of a face.
class MeshShape final : public Shape {
 public:
  MeshShape(ClosedMesh mesh, double tolerance);

  const ClosedMesh& mesh() const { return mesh_; }

  Bounds bounds() const override { return bounds_; }
  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const override;
  std::optional<double> FirstHit(const Vec3& from, const Vec3& to) const override;
  void VisitPatches(const Bounds& window, const Vec3& direction,
                    const PatchVisitor& visit) const override;

 private:
  ClosedMesh mesh_;
  double tolerance_;
  Bounds bounds_;
  BoxTree tree_;
};

}  // namespace cumulo
