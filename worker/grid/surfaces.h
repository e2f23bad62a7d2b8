#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/plan/lattice.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "worker/geometry/scene.h"
#include "worker/kernels/boundary/rule.h"

namespace cumulo {

// A face of the domain, the surface of a body, a named part of that, or an opening in it.
struct Surface {
  std::string name;
  // The setting as the case gives it, and its path. A part has its body's. A face that is left
  // out has no kind.
  v1::Boundary boundary;
  std::string field;
  // -1 for a face.
  int body = -1;
  // Of a part or an opening: the part of the body's shape whose links it takes.
  int part = -1;
  // Of a face or an opening.
  std::optional<Plane> plane;

  // kWall, kSlip, kInlet or kOutlet. Its Condition may refine that.
  Rule rule = Rule::kWall;
  // Whether the case gives it a velocity.
  bool moving = false;
  // Whether its body conducts heat.
  bool conducts = false;

  bool is_given() const { return boundary.kind_case() != v1::Boundary::KIND_NOT_SET; }
  bool is_opening() const { return body >= 0 && plane.has_value(); }
  bool is_part() const { return part >= 0 && !plane.has_value(); }
};

// The surfaces of a checked case, by patch: the six faces, periodic ones too, then the bodies, and
// then their parts and openings. A body's own patch has the links that none of those takes.
absl::StatusOr<std::vector<Surface>> ListSurfaces(const v1::Case& spec, const Lattice& lattice,
                                                  const Scene& scene);

}  // namespace cumulo
