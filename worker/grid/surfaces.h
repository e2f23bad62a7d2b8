#pragma once

#include <string>
#include <vector>

#include "common/case/formula.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "worker/kernels/boundary/rule.h"

namespace cumulo {

// A face of the domain or the surface of a body.
struct Surface {
  std::string name;
  Rule rule = Rule::kWall;
  // Whether `velocity`, in m/s, may be other than zero.
  bool moving = false;
  VectorFormula velocity;
  // Where the case gives the velocity.
  std::string velocity_field;
  // Of an outlet, in Pa.
  double pressure = 0;
};

// The surfaces of a checked case, by patch: the six faces, periodic ones too, then the bodies.
absl::StatusOr<std::vector<Surface>> ListSurfaces(const v1::Case& spec);

}  // namespace cumulo
