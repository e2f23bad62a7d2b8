#pragma once

#include <absl/strings/str_format.h>

#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/worker/geometry/scenes.h"
#include "worker/geometry/interval.h"
#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

using Facets = std::vector<Triangle>;

inline Facets operator+(Facets a, const Facets& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// A box's faces as corner indices, wound outwards.
inline constexpr std::array<std::array<int, 4>, 6> kBoxFaces = {
    {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};

// Its faces lie on the points that Voxelize samples, 11 x 11 x 11 of which it holds.
inline constexpr Bounds kCube = {{-0.3, -0.3, -0.3}, {0.7, 0.7, 0.7}};

inline Facets BoxMesh(const Bounds& box = kCube) {
  Facets soup;
  for (const auto& [a, b, c, d] : kBoxFaces) {
    soup.push_back({Corner(box, a), Corner(box, b), Corner(box, c)});
    soup.push_back({Corner(box, a), Corner(box, c), Corner(box, d)});
  }
  return soup;
}

template <class T>
std::string Bytes(T value, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

inline std::string BinaryStl(const Facets& soup, std::string header = "") {
  header.resize(80, ' ');
  std::string bytes = header + Bytes<uint32_t>(soup.size());
  for (const Triangle& triangle : soup) {
    bytes.append(12, '\0');
    for (const Vec3& p : triangle)
      bytes += Bytes<float>(p.x) + Bytes<float>(p.y) + Bytes<float>(p.z);
    bytes.append(2, '\0');
  }
  return bytes;
}

inline std::string AsciiStl(const Facets& soup) {
  std::string text = "solid part\n";
  for (const Triangle& triangle : soup) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const Vec3& p : triangle)
      text += absl::StrFormat("vertex %.15g %.15g %.15g\n", p.x, p.y, p.z);
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid part\n";
}

// A scene of one mesh, whose `settings` are in protobuf's text format.
inline absl::StatusOr<Scene> LoadFile(const std::string& name, const std::string& bytes,
                                      const std::string& settings = "",
                                      const std::string& domain = kSpace) {
  const TestFolder folder;
  v1::Case spec = CaseWith({"mesh {digest: 'd' " + settings + "}"}, domain);
  spec.mutable_bodies(0)->mutable_mesh()->set_file(name);
  return LoadScene(spec, {{"d", folder.Write("blob", bytes)}});
}

inline Scene Load(const Facets& soup, const std::string& settings = "",
                  const std::string& domain = kSpace) {
  return Must(LoadFile("part.stl", AsciiStl(soup), settings, domain));
}

inline Voxels Voxelize(const Scene& scene) {
  return {*scene.shapes[0], {-1.5, -1.5, -1.5}, 0.1, 31};
}

}  // namespace cumulo
