// A mesh file in any format, and its repair, which runs in the worker's own process.

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/fuzz/fuzzer.h"
#include "worker/geometry/mesh/formats.h"
#include "worker/geometry/mesh/repair.h"

namespace cumulo {
namespace {

template <class T, size_t Size>
std::string Binary(const std::array<T, Size>& values) {
  return {reinterpret_cast<const char*>(values.data()), sizeof values};
}

}  // namespace

// The first byte chooses the file's extension.
absl::Status Fuzz(std::string_view bytes) {
  if (bytes.empty()) return absl::OkStatus();
  const char* name = bytes[0] == 's' ? "a.stl" : bytes[0] == 'o' ? "a.obj" : "a.ply";
  const ParsedMesh mesh = ParseMesh(std::string(bytes.substr(1)), name);
  if (!mesh.ok()) {
    Require(absl::IsInvalidArgument(mesh.status()), "a bad mesh is InvalidArgument");
    return mesh.status();
  }
  Require(!mesh->triangles.empty(), "a mesh has triangles");
  Require(mesh->parts.size() == mesh->triangles.size() &&
              std::ranges::max(mesh->parts) < mesh->part_names.size(),
          "each triangle has a part");
  for (const Triangle& triangle : mesh->triangles) {
    Require(std::isfinite(Norm(AreaVector(triangle))), "a triangle is finite");
  }
  for (const bool vessel : {false, true}) Repair(*mesh, {.widest_crack = 0.1, .vessel = vessel});
  return absl::OkStatus();
}

std::vector<std::string> Seeds() {
  const std::string corners = Binary(std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0});
  const std::string ply_elements =
      " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
  const std::string stl =
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1e0 0\n"
      "endloop\nendfacet\nendsolid a\n";
  const std::string obj =
      "# A pyramid\nmtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv .5 .5 1\nvn 0 0 1\n"
      "g part\nf 4//1 3//1 2//1 1//1\nf 1 2 -1\nf 2 3 \\\n5\nf 3/1 4/1 5/1\n";
  return {
      "s" + stl,
      "s" + std::string(80, ' ') + Binary(std::array{1}) + std::string(12, '\0') + corners + "  ",
      "o" + obj, "pply\nformat ascii" + ply_elements + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
      "pply\nformat binary_little_endian" + ply_elements + corners + "\3" +
          Binary(std::array{0, 1, 2})};
}

}  // namespace cumulo
