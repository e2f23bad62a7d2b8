#include "worker/grid/surfaces.h"

#include <absl/strings/str_cat.h>

#include <set>

#include "common/case/faces.h"
#include "common/case/velocity_profile.h"
#include "common/case/wording.h"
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

void AddParts(const v1::Body& body, int index, const BodyFacts& facts,
              std::vector<Surface>& surfaces) {
  if (!ReportsParts(body.mesh(), facts)) return;
  for (int part = 0; part < std::ssize(facts.parts); ++part) {
    const auto end = std::ranges::find(facts.ends, part, &End::part);
    if (end != facts.ends.end() && end->opening >= 0) continue;
    Surface surface = surfaces[kFaces + index];
    absl::StrAppend(&surface.name, "/", facts.parts[part]);
    surface.part = part;
    surfaces.push_back(std::move(surface));
  }
}

absl::Status AddOpenings(const v1::Case& spec, int body, const BodyFacts& facts,
                         std::vector<Surface>& surfaces) {
  for (int i = 0; i < spec.bodies(body).openings_size(); ++i) {
    const v1::Opening& opening = spec.bodies(body).openings(i);
    CUMULO_ASSIGN_OR_RETURN(
        Surface surface,
        MakeSurface(opening.name(), BoundaryOf(opening),
                    absl::StrCat("bodies[", body, "].openings[", i, "]"), spec.parameters()));
    const End& end = *std::ranges::find(facts.ends, i, &End::opening);
    surface.body = body;
    surface.part = end.part;
    surface.plane = end.plane;
    surfaces.push_back(std::move(surface));
  }
  return absl::OkStatus();
}

absl::Status CheckPatches(const std::vector<Surface>& surfaces) {
  // A link holds its patch in 16 bits.
  constexpr size_t kMostPatches = 1 << 16;
  if (surfaces.size() > kMostPatches) {
    return CaseError("bodies", absl::StrCat("with their parts they are more than ",
                                            kMostPatches - kFaces, "; join them in one mesh"));
  }
  std::set<std::string_view> names;
  for (const Surface& surface : surfaces) {
    if (names.insert(surface.name).second) continue;
    return CaseError(absl::StrCat("bodies[", surface.body, "].name"),
                     QuotedExcerpt(surface.name) +
                         " names a part of a mesh and something else; choose another name");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Surface>> ListSurfaces(const v1::Case& spec, const Lattice& lattice,
                                                  const Scene& scene) {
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
    surfaces[kFaces + body].conducts = spec.bodies(body).has_solid();
  }
  for (int body = 0; body < spec.bodies_size(); ++body) {
    AddParts(spec.bodies(body), body, scene.facts[body], surfaces);
    CUMULO_RETURN_IF_ERROR(AddOpenings(spec, body, scene.facts[body], surfaces));
  }
  CUMULO_RETURN_IF_ERROR(CheckPatches(surfaces));
  return surfaces;
}

}  // namespace cumulo
