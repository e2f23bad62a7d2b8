#include "worker/geometry/scene.h"

#include "common/case/faces.h"
#include "common/case/refinement.h"
#include "worker/geometry/ends.h"
#include "worker/geometry/interval.h"
#include "worker/geometry/mesh/mesh_body.h"
#include "worker/geometry/primitives.h"
#include "worker/geometry/section.h"
#include "worker/geometry/voxels/voxel_body.h"

namespace cumulo {
namespace {

// In cells: far above the rounding of a cell centre, and far below what the flow feels.
constexpr double kTolerance = 1e-7;

absl::StatusOr<std::unique_ptr<Shape>> LoadBody(const v1::Case& spec, int index,
                                                const InputFiles& files, double finest_cell,
                                                BodyFacts& facts,
                                                std::vector<v1::Warning>& warnings) {
  const v1::Body& body = spec.bodies(index);
  const Walls walls = {kTolerance * finest_cell, IsVessel(body)};
  if (body.has_sphere()) {
    return MakeSphere(Vec3::From(body.sphere().center()), body.sphere().radius(), walls);
  }
  if (body.has_cylinder()) {
    const v1::Cylinder& cylinder = body.cylinder();
    const Vec3 axis = cylinder.axis().empty() ? Vec3::Unit(2) : Vec3::From(cylinder.axis());
    return MakeCylinder(Vec3::From(cylinder.center()), axis, cylinder.radius(),
                        cylinder.has_length() ? cylinder.length() : kEndless, walls);
  }
  if (body.has_box()) {
    // A 2D case is one metre deep.
    const Vec3 half_depth = {0, 0, Dimensions(spec) == 2 ? 0.5 : 0};
    return MakeBox(
        {Vec3::From(body.box().min()) - half_depth, Vec3::From(body.box().max()) + half_depth},
        walls);
  }
  if (body.has_voxels()) return LoadVoxelBody(spec, index, files, warnings);
  return LoadMeshBody(spec, index, files, facts, warnings);
}

}  // namespace

absl::StatusOr<Scene> LoadScene(const v1::Case& spec, const InputFiles& files) {
  const double finest_cell = FinestCellSize(spec);
  Scene scene;
  for (int index = 0; index < spec.bodies_size(); ++index) {
    CUMULO_ASSIGN_OR_RETURN(
        std::unique_ptr<Shape> shape,
        LoadBody(spec, index, files, finest_cell, scene.facts.emplace_back(), scene.warnings));
    if (shape->vessel()) {
      CUMULO_RETURN_IF_ERROR(FindEnds(spec, index, *shape, scene.facts.back(), scene.warnings));
    }
    scene.shapes.push_back(Dimensions(spec) == 2 ? MakeSection(std::move(shape))
                                                 : std::move(shape));
  }
  return scene;
}

absl::StatusOr<std::vector<Bounds>> MeasureBodies(const v1::Case& spec, const InputFiles& files) {
  std::vector<Bounds> bounds;
  for (int index = 0; index < spec.bodies_size(); ++index) {
    if (spec.bodies(index).has_mesh()) {
      CUMULO_ASSIGN_OR_RETURN(bounds.emplace_back(), MeasureMeshBody(spec, index, files));
      continue;
    }
    BodyFacts facts;
    std::vector<v1::Warning> warnings;
    CUMULO_ASSIGN_OR_RETURN(const auto shape, LoadBody(spec, index, files, 0, facts, warnings));
    bounds.push_back(shape->bounds());
  }
  return bounds;
}

}  // namespace cumulo
