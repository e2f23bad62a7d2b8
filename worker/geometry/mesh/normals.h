#pragma once

#include <vector>

#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// The normals of the surface that a mesh stands for: smooth across its facets, and sharp at
// creases.
class SmoothNormals {
 public:
  // It refers to `mesh`.
  explicit SmoothNormals(const IndexedMesh& mesh);

  // The unit normal at a point of a face, on the side that `link` comes from.
  Vec3 Facing(const Vec3& link, uint32_t face, const Vec3& point) const;

 private:
  Vec3 AtVertex(uint32_t vertex, const Vec3& face_normal) const;

  const IndexedMesh& mesh_;
  // The faces at vertex i are those from starts_[i] to starts_[i + 1].
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> faces_;
};

}  // namespace cumulo
