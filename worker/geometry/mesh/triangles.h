#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "worker/geometry/triangle.h"

namespace cumulo {

// The triangles of a file.
struct Soup {
  std::vector<Triangle> triangles;
  // The names of the file's parts, and each triangle's part. There is at least one.
  std::vector<std::string> part_names;
  std::vector<uint32_t> parts;

  // A file that is all one part.
  static Soup Of(std::vector<Triangle> triangles);
};

// A triangle as the indices of its corners in a list of vertices.
using Face = std::array<uint32_t, 3>;

inline bool IsCollapsed(const Face& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; }

struct IndexedMesh {
  std::vector<Vec3> vertices;
  std::vector<Face> faces;
  // By face.
  std::vector<uint32_t> parts;

  Triangle triangle(size_t face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }
  std::vector<Triangle> Triangles() const;

  void Add(const Face& face, uint32_t part) {
    faces.push_back(face);
    parts.push_back(part);
  }
  // Adds faces that span a closed loop of vertices, which may be concave or not flat.
  void AddPolygon(std::span<const uint32_t> loop, uint32_t part);
};

}  // namespace cumulo
