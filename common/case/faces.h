#pragma once

#include <algorithm>
#include <array>

#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Face 2 * axis is the low end of an axis, and face 2 * axis + 1 its high end.
inline constexpr int kFaces = 6;
inline constexpr std::array<const char*, kFaces> kFaceNames = {"x_min", "x_max", "y_min",
                                                               "y_max", "z_min", "z_max"};

// A face's boundary, whose kind is not set if the case leaves it out.
inline const v1::Boundary& FaceOf(const v1::Case& spec, int face) {
  const v1::Boundaries& b = spec.boundaries();
  const std::array faces = {&b.x_min(), &b.x_max(), &b.y_min(), &b.y_max(), &b.z_min(), &b.z_max()};
  return *faces[face];
}

inline int Dimensions(const v1::Case& spec) {
  return spec.has_wind_tunnel() ? 3 : spec.domain().min_size();
}

inline bool IsVessel(const v1::Body& body) { return body.fluid() == v1::Body::SIDE_INSIDE; }

// What an opening does to the flow.
inline v1::Boundary BoundaryOf(const v1::Opening& opening) {
  v1::Boundary boundary;
  if (opening.has_inlet()) *boundary.mutable_inlet() = opening.inlet();
  if (opening.has_outlet()) *boundary.mutable_outlet() = opening.outlet();
  return boundary;
}

// A 2D case is periodic along z.
inline bool IsPeriodic(const v1::Case& spec, int axis) {
  return axis >= Dimensions(spec) ||
         std::ranges::contains(spec.domain().periodic(), v1::AXIS_X + axis);
}

}  // namespace cumulo
