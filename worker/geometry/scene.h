#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/geometry/shape.h"

namespace cumulo {

// The local copy of each file that a case names, by digest.
using InputFiles = std::map<std::string, std::filesystem::path>;

// A flat surface.
struct Plane {
  Vec3 center;
  // A unit vector, out of the fluid.
  Vec3 normal;
  // In m^2. A 2D case is one metre deep.
  double area = 0;
};

// A place where a vessel can have an opening, as far as it lies in the domain.
struct End {
  Plane plane;
  // How far it reaches from its centre.
  double radius = 0;
  // The part of the shape that covers it.
  int part = 0;
  // Whether it is a hole in the mesh, and no flat part of the surface.
  bool is_hole = false;
  // Its place among the body's openings, or -1 if it is a wall.
  int opening = -1;
};

// What a user may want to know of a body.
struct BodyFacts {
  // Of a mesh: the triangles read, and the names of its parts by number.
  int64_t triangles = 0;
  std::vector<std::string> parts;
  // Of a vessel.
  std::vector<End> ends;
};

// Whether a mesh's parts get forces of their own: if it has a few, or the case lists them.
inline constexpr size_t kMostUnlistedParts = 32;
inline bool ReportsParts(const v1::Mesh& mesh, const BodyFacts& facts) {
  return facts.parts.size() > 1 &&
         (facts.parts.size() <= kMostUnlistedParts || !mesh.parts().empty());
}

// A case's bodies, placed in the domain.
struct Scene {
  // Both in the case's order.
  std::vector<std::unique_ptr<Shape>> shapes;
  std::vector<BodyFacts> facts;
  std::vector<v1::Warning> warnings;
};

// Builds the bodies of a checked case. A bad file is a CaseError.
absl::StatusOr<Scene> LoadScene(const v1::Case& spec, const InputFiles& files);

// The bounds of a checked case's bodies. It needs no cell size, and in 3D no domain.
absl::StatusOr<std::vector<Bounds>> MeasureBodies(const v1::Case& spec, const InputFiles& files);

// The shadow of all solid bodies inside the domain. A 2D case is one metre deep.
struct Outline {
  double area = 0;
  // The smaller of its two widths; in 2D, its width in the plane.
  double width = 0;
};

// `direction` and `up` are perpendicular unit vectors.
Outline MeasureOutline(const Scene& scene, const v1::Case& spec, const Vec3& direction,
                       const Vec3& up);

}  // namespace cumulo
