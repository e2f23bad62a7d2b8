#include "worker/grid/surfaces.h"
#include "common/plan/drivers.h"

#include <absl/strings/str_cat.h>

#include "common/case/faces.h"
#include "common/case/velocity_profile.h"
#include "common/plan/drivers.h"

namespace cumulo {
namespace {

Rule RuleOf(const v1::Boundary& boundary, bool on_face) {
  if (SetsPressure(boundary) || boundary.has_far_field()) return Rule::kOutlet;
  if (boundary.has_inlet()) return Rule::kInlet;
  return boundary.has_slip() && on_face ? Rule::kSlip : Rule::kWall;
}

absl::StatusOr<Surface> MakeSurface(const std::string& name, const v1::Boundary& boundary,
                                    const std::string& field, const Parameters& parameters) {
  Surface surface;
  surface.name = name;
  surface.boundary = boundary;
  surface.field = field;
  surface.rule = RuleOf(boundary, field.starts_with("boundaries"));
  CUMULO_ASSIGN_OR_RETURN(VelocityProfile velocity,
                          VelocityProfile::Of(boundary, parameters, field, Vec3::Unit(0), 1));
  surface.moving = !velocity.constant() || velocity({}) != Vec3{};
  return surface;
}

Plane PlaneOf(const Lattice& lattice, int face) {
  const int axis = face / 2;
  Vec3 center = 0.5 * (lattice.domain.min + lattice.domain.max);
  center[axis] = (face % 2 == 0 ? lattice.domain.min : lattice.domain.max)[axis];
  return {center, OutwardNormal(face), FaceArea(lattice, axis)};
}

}  // namespace

absl::StatusOr<std::vector<Surface>> ListSurfaces(const v1::Case& spec, const Lattice& lattice,
                                                  const Scene& /*scene*/) {
  std::vector<Surface> surfaces(kFaces + spec.bodies_size());
  for (int face = 0; face < kFaces; ++face) {
    CUMULO_ASSIGN_OR_RETURN(
        surfaces[face],
        MakeSurface(kFaceNames[face], FaceOf(spec, face),
                    absl::StrCat("boundaries.", kFaceNames[face]), spec.parameters()));
    surfaces[face].plane = PlaneOf(lattice, face);
  }
  for (int body = 0; body < spec.bodies_size(); ++body) {
    CUMULO_ASSIGN_OR_RETURN(
        surfaces[kFaces + body],
        MakeSurface(spec.bodies(body).name(), spec.bodies(body).surface(),
                    absl::StrCat("bodies[", body, "].surface"), spec.parameters()));
    surfaces[kFaces + body].body = body;
  }
  return surfaces;
}

}  // namespace cumulo
