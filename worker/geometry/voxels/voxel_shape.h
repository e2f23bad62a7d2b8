#pragma once

#include <vector>

#include "worker/geometry/shape.h"

namespace cumulo {

// The solid voxels of an image, as cubes. A point between two voxels is in the higher one, so that
// cells of twice their size see the image's own porosity.
class VoxelShape final : public Shape {
 public:
  // In `solid`, x runs fastest.
  VoxelShape(std::vector<uint8_t> solid, const Int3& size, const Vec3& origin, double voxel_size);

  Bounds bounds() const override;
  void ContainsRow(const Vec3& start, double step, std::span<uint8_t> inside) const override;
  void MarkNearRow(const Vec3& start, double step, std::span<uint8_t> near) const override;
  void FirstHits(const Vec3& from, std::span<const Vec3> links,
                 std::span<std::optional<Hit>> hits) const override;
  void VisitPatches(const Bounds& window, const Vec3& direction, PatchVisitor visit) const override;
  void VisitTriangles(const Bounds& window, TriangleVisitor visit) const override;

 private:
  // In voxels from the origin.
  Vec3 Coordinates(const Vec3& point) const;
  // Outside the image, the nearest voxel that is outside too.
  Int3 VoxelAt(const Vec3& coordinates) const;
  Bounds BoxOf(const Int3& first, int length) const;
  bool IsSolid(const Int3& voxel) const;
  bool CanStep(const Int3& voxel, const Int3& step) const;
  std::optional<Hit> March(const Vec3& from, const Vec3& link) const;

  std::vector<uint8_t> solid_;
  Int3 size_;
  Vec3 origin_;
  double voxel_size_;
};

}  // namespace cumulo
