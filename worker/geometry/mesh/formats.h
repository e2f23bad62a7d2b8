#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"
#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// A reader's error is a sentence without its subject, the file: "is cut off: ...".
using ParsedMesh = absl::StatusOr<Soup>;

// Reads STL, OBJ or PLY. The contents tell the format; `name` only improves the errors.
ParsedMesh ParseMesh(std::string bytes, const std::string& name);

// Whether `bytes` is as long as the header of a binary STL file promises or, with `may_be_longer`,
// goes on after its triangles. Text promises gigabytes.
bool HasBinaryStlLength(std::string_view bytes, bool may_be_longer);
ParsedMesh ParseBinaryStl(std::string_view bytes);
ParsedMesh ParseAsciiStl(std::string text);
ParsedMesh ParseObj(std::string text);
ParsedMesh ParsePly(std::string bytes);

// Polygons as OBJ and PLY files list them, in any order with their vertices.
struct Polygons {
  std::vector<Vec3> vertices;
  // The vertex indices of all polygons, from zero, and where each polygon ends among them.
  std::vector<int64_t> corners;
  std::vector<size_t> ends;
  // Where a part begins or goes on, in order. Polygons before the first have no name.
  struct Heading {
    size_t first_polygon;
    std::string name;
  };
  std::vector<Heading> headings;

  ParsedMesh Triangulate() &&;
};

}  // namespace cumulo
