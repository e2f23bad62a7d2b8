#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

// A triangle as its corners, and as their indices in a list of vertices.
using Triangle = std::array<Vec3, 3>;
using Face = std::array<uint32_t, 3>;

// Its length is the triangle's area.
inline Vec3 AreaVector(const Triangle& t) { return 0.5 * Cross(t[1] - t[0], t[2] - t[0]); }

Bounds BoundsOf(const Triangle& triangle);

inline bool IsCollapsed(const Face& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; }

struct IndexedMesh {
  std::vector<Vec3> vertices;
  std::vector<Face> faces;

  Triangle triangle(size_t face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }
  std::vector<Triangle> Triangles() const;

  // Adds faces that span a closed loop of vertices, which may be concave or not flat.
  void AddPolygon(std::span<const uint32_t> loop);
};

}  // namespace cumulo
